"""One legend for several views."""

from collections.abc import Iterable
from typing import Any

from kernelstudio.figures.drawing.legend import Key, Ramp
from kernelstudio.figures.view import View
from kernelstudio.i18n import tr


def shared_keys(views: Iterable[View[Any]], earlier: Iterable[Key] = ()) -> list[Key]:
    """Returns the keys of all the views, each only once.

    A colour scale whose numbers differ between the views shows no numbers. The `earlier` keys, from
    an animation's other frames, keep their places.
    """
    keys: dict[tuple[str, int | None], Key] = {}
    for view in views:
        for key in view.legend_keys():
            symbol = key.symbol
            name = key.text, key.class_index
            if keys.setdefault(name, key).symbol != symbol and isinstance(symbol, Ramp):
                keys[name] = key._replace(
                    symbol=symbol._replace(low=tr("low"), high=tr("high")),
                    text=tr("{name} (each panel has its own scale)").format(name=key.text),
                )
    keys = {(key.text, key.class_index): key for key in earlier} | keys
    return list(keys.values())
