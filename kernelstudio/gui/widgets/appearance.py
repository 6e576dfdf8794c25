"""The current theme (light or dark) and text size, which widgets and canvases share."""

from dataclasses import replace

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from kernelstudio.figures.theme import DARK, LIGHT, Style
from kernelstudio.gui.widgets.preferences import stored

# A presentation's marks and lines grow less than its type, or they would bury the boundary.
_MARKS_TO_TYPE = 0.75
_POINTS_PER_PIXEL = 72 / 96  # on every canvas


class _Appearance(QObject):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.style = LIGHT
        self.theme = "system"  # or "light" or "dark"
        self._type_size: float | None = None

    @property
    def is_large(self) -> bool:
        return self._type_size is not None

    def install(self) -> None:
        """Applies the theme to the application, and follows later changes of the system's theme."""
        QApplication.setStyle("Fusion")  # the one built-in style that obeys a palette everywhere
        QApplication.styleHints().colorSchemeChanged.connect(self._apply)
        theme = stored("theme", "system")
        self.set_theme(theme if theme in ("light", "dark") else "system")

    def set_theme(self, theme: str) -> None:
        self.theme = theme
        self._apply()

    def set_type_size(self, pixels: float | None) -> None:
        """Sets the size of the figures' text in a presentation. None restores the usual size."""
        if pixels != self._type_size:
            self._type_size = pixels
            self._apply()

    def _apply(self) -> None:
        system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = system_is_dark if self.theme == "system" else self.theme == "dark"
        self.style = DARK if dark else LIGHT
        if self._type_size:
            points = self._type_size * _POINTS_PER_PIXEL
            marks = max(1, _MARKS_TO_TYPE * points / self.style.font_size)
            self.style = replace(self.style.scaled(marks), font_size=points)
        QApplication.setPalette(_palette(self.style))
        for kind, (role, colour) in _raised(self.style).items():
            palette = _palette(self.style)
            if dark:
                palette.setColor(role, colour)
            QApplication.setPalette(palette, kind)  # type: ignore[arg-type]  # it refuses bytes
        self.changed.emit()


def _raised(style: Style) -> dict[str, tuple[QPalette.ColorRole, QColor]]:
    """Returns lighter colours for the controls whose Fusion outlines vanish in the dark theme."""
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
