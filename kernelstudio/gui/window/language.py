"""The language of the window: the system's, unless the user has chosen one."""

from functools import cache

from PySide6.QtCore import QLibraryInfo, QLocale, QSettings, QTranslator
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication

from kernelstudio import i18n
from kernelstudio.gui.widgets.preferences import stored
from kernelstudio.locations import resource

SYSTEM = "system"


def chosen_language() -> str:
    choice = stored("language", SYSTEM)
    return choice if choice in i18n.LANGUAGES else SYSTEM


def choose_language(choice: str) -> None:
    QSettings().setValue("language", choice)
    apply_language()


def apply_language() -> None:
    choice = chosen_language()
    code = i18n.best_language(QLocale.system().uiLanguages()) if choice == SYSTEM else choice
    i18n.set_language(code)
    # Qt's own dialogs and buttons have a catalogue of their own, and ours fills its gaps.
    qt_folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    for folder in (qt_folder, str(resource("translations"))):
        translator = _qt_translator(folder)
        QApplication.removeTranslator(translator)
        if code != "en" and translator.load(f"qtbase_{code}", folder):
            QApplication.installTranslator(translator)
    _add_bundled_fonts()


@cache
def _qt_translator(folder: str) -> QTranslator:
    return QTranslator()


@cache
def _add_bundled_fonts() -> None:
    """Loads the app's fonts, so that Chinese and signs such as − and ✓ show on any computer."""
    from matplotlib import get_data_path

    for path in (*resource("fonts").glob("*.ttf"), f"{get_data_path()}/fonts/ttf/DejaVuSans.ttf"):
        QFontDatabase.addApplicationFont(str(path))
