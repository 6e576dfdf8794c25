"""How the model does on new points, and how other settings would do."""

from kernelstudio.i18n import tr_noop
from kernelstudio.tools.declaration import Need, Tab, Tool

TOOL = Tool(
    "held-out",
    tr_noop("Held-out results"),
    tabs=(
        Tab(f"{__name__}.results.page:ResultsPage", "results", tr_noop("Results"), Need.ANSWER),
        Tab(f"{__name__}.map.page:MapPage", "map", tr_noop("Choose C and γ"), Need.ANSWER),
    ),
    achievements=(
        *("share-held-out", "confusion-picked"),
        *("cell-picked", "best-picked", "kernels-compared"),
    ),
    # Both tabs deal their folds from one seed, so that a cell's score is the one in the results.
    state={"seed": 0, "compare": False},
    keys="Alt+R",
)
