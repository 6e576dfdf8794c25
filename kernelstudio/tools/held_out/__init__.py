"""The Results tool, which tests the model, compares settings and explains predictions."""

from collections.abc import Mapping
from typing import Any

from kernelstudio.i18n import tr_noop
from kernelstudio.learning.analysis.cross_validation import FOLDS
from kernelstudio.tools.declaration import Need, Tab, Tool

MORE_FOLDS = 10

TOOL = Tool(
    "held-out",
    tr_noop("Results"),
    tabs=(
        Tab(
            f"{__name__}.results.page:ResultsPage",
            tr_noop(
                "How well does the model predict points that it was not trained on? Read the"
                " chart's title, or choose another way to test."
            ),
            "results",
            tr_noop("Scores"),
            Need.ANSWER,
        ),
        Tab(
            f"{__name__}.map.page:MapPage",
            tr_noop(
                "Which settings work best on new points? Wait for the chart to fill, then click"
                " a result to use its settings."
            ),
            "map",
            tr_noop("Choose C and γ"),
            Need.ANSWER,
        ),
        Tab(
            f"{__name__}.point.page:PointPage",
            tr_noop(
                "Why does a point get its prediction? Select the point to see which training"
                " points contribute most."
            ),
            "point",
            tr_noop("One point"),
            Need.ANSWER,
        ),
        Tab(
            f"{__name__}.features.page:FeaturesPage",
            tr_noop(
                "Which features does the model depend on? Look for the longest bars: those"
                " features affect its predictions most."
            ),
            "features",
            tr_noop("Importance"),
            Need.ANSWER,
        ),
    ),
    achievements=(
        *("share-held-out", "confusion-picked"),
        *("cell-picked", "best-picked", "kernels-compared"),
    ),
    state={
        # All the tabs use the same folds, so that a cell's score is the one in the results.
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
    """Returns the most folds to cross-validate in, and the seed that assigns points to them."""
    return MORE_FOLDS if state.get("ten folds") else FOLDS, state.get("seed", 0)
