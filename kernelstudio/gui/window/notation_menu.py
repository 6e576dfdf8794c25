"""The Notation menu, and the storing of the chosen notation."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QMenu

from kernelstudio.gui.widgets.actions import add_choices
from kernelstudio.gui.widgets.preferences import stored
from kernelstudio.i18n import tr
from kernelstudio.notation import Notation, set_notation

_MULTIPLIER, _MARGIN, _WIDTH = "notation/multiplier", "notation/margin", "notation/width"


def apply_notation() -> None:
    set_notation(_chosen())


def _chosen() -> Notation:
    return Notation(
        "α" if stored(_MULTIPLIER, "") == "α" else "λ",
        2 if stored(_MARGIN, "") == "2" else 1,
        "σ" if stored(_WIDTH, "") == "σ" else "γ",
    )


def notation_menu(parent: QMenu, changed: Callable[[], None]) -> QMenu:
    def choose(key: str, choice: str) -> None:
        QSettings().setValue(key, choice)
        apply_notation()
        changed()

    menu, chosen = QMenu(tr("Notation"), parent), _chosen()
    symbols = {
        symbol: tr("Write the multipliers as {symbol}").format(symbol=symbol) for symbol in "λα"
    }
    add_choices(menu, symbols, chosen.multiplier, partial(choose, _MULTIPLIER))
    menu.addSeparator()
    margins = {
        "1": tr("Margin {symbol}: from the boundary to a margin line").format(symbol="1/‖w‖"),
        "2": tr("Margin {symbol}: between the two margin lines").format(symbol="2/‖w‖"),
    }
    add_choices(menu, margins, str(chosen.margin_factor), partial(choose, _MARGIN))
    menu.addSeparator()
    widths = {
        symbol: tr("Write the Gaussian kernel with {symbol}").format(symbol=symbol)
        for symbol in "γσ"
    }
    add_choices(menu, widths, chosen.width, partial(choose, _WIDTH))
    return menu
