"""The light or dark theme and the type size in force, for widgets and canvases alike."""

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from kernelstudio.figures.theme import DARK, LIGHT, Style
from kernelstudio.gui.shell.preferences import stored

PRESENTATION_SCALE = 1.5
WIDGET_SCALE = 1.3  # less than the figures', so that the pictures keep their room


class _Appearance(QObject):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.style = LIGHT
        self.theme = "system"  # or "light" or "dark"
        self.is_large = False

    def install(self) -> None:
        """Takes over the application's look, and from then on follows the system's."""
        QApplication.setStyle("Fusion")  # the one built-in style that obeys a palette everywhere
        QApplication.styleHints().colorSchemeChanged.connect(self._apply)
        theme = stored("theme", "system")
        self.set_theme(theme if theme in ("light", "dark") else "system")

    def set_theme(self, theme: str) -> None:
        self.theme = theme
        self._apply()

    def set_large(self, large: bool) -> None:
        if large == self.is_large:
            return
        self.is_large = large
        font = QApplication.font()
        font.setPointSizeF(font.pointSizeF() * WIDGET_SCALE ** (1 if large else -1))
        QApplication.setFont(font)
        self._apply()

    def _apply(self) -> None:
        system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = system_is_dark if self.theme == "system" else self.theme == "dark"
        self.style = (DARK if dark else LIGHT).scaled(PRESENTATION_SCALE if self.is_large else 1)
        QApplication.setPalette(_palette(self.style))
        for kind, (role, colour) in _raised(self.style).items():
            palette = _palette(self.style)
            if dark:
                palette.setColor(role, colour)
            QApplication.setPalette(palette, kind)  # type: ignore[arg-type]  # it refuses bytes
        self.changed.emit()


def _raised(style: Style) -> dict[str, tuple[QPalette.ColorRole, QColor]]:
    """Fusion outlines these in a darker shade, which a dark window hides, so they get lighter."""
    role, rule = QPalette.ColorRole, QColor(style.rule)
    return {
        "QCheckBox": (role.Base, rule.lighter(135)),
        "QRadioButton": (role.Base, rule.lighter(135)),
        "QMenu": (role.Base, rule.darker(115)),
        "QSlider": (role.Button, QColor(style.muted).darker(130)),
    }


def _palette(style: Style) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(style.panel), QColor(style.panel))
    colours = {
        style.paper: (role.Base, role.ToolTipBase, role.HighlightedText),
        style.panel: (role.Window, role.AlternateBase, role.Button),
        style.ink: (role.WindowText, role.Text, role.ButtonText, role.ToolTipText),
        style.muted: (role.PlaceholderText,),
        style.rule: (role.Mid,),
        style.accent: (role.Highlight, role.Accent, role.Link),
    }
    for colour, roles in colours.items():
        for each in roles:
            palette.setColor(each, QColor(colour))
    faded = QColor(style.muted)
    faded.setAlphaF(0.6)
    for each in colours[style.ink]:
        palette.setColor(QPalette.ColorGroup.Disabled, each, faded)
    return palette


appearance = _Appearance()


def current_style() -> Style:
    return appearance.style
