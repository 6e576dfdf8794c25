"""How the model does on new points, how other settings would do, and why it answers as it does."""

from collections.abc import Mapping
from typing import Any

from kernelstudio.i18n import tr_noop
from kernelstudio.learning.analysis.cross_validation import FOLDS
from kernelstudio.tools.declaration import Need, Tab, Tool

TOOL = Tool(
    "held-out",
    tr_noop("Results"),
    tabs=(
        Tab(f"{__name__}.results.page:ResultsPage", "results", tr_noop("Scores"), Need.ANSWER),
        Tab(f"{__name__}.map.page:MapPage", "map", tr_noop("Choose C and γ"), Need.ANSWER),
        Tab(f"{__name__}.point.page:PointPage", "point", tr_noop("One point"), Need.ANSWER),
        Tab(f"{__name__}.features.page:FeaturesPage", "features", tr_noop("Features"), Need.ANSWER),
    ),
    achievements=(
        *("share-held-out", "confusion-picked"),
        *("cell-picked", "best-picked", "kernels-compared"),
    ),
    state={
        # All the tabs deal their folds alike, so that a cell's score is the one in the results.
        "seed": 0,
        "ten folds": False,
        "roc": False,
        "compare": False,
        "validate": False,
        "weights": False,
        "point": (),  # the row that "One point" explains, if there is one
        # The user's own values for the map, as they were typed.
        "own": False,
        "penalties": "",
        "widths": "",
        "sigma": False,
    },
    keys="Alt+R",
)


def asked_folds(state: Mapping[str, Any]) -> tuple[int, int]:
    """The most folds to cross-validate in, and the seed that deals them."""
    return 10 if state.get("ten folds") else FOLDS, state.get("seed", 0)
