"""The losses of classification, and the boundary that each one leads to."""

from kernelstudio.i18n import tr_noop
from kernelstudio.tools.declaration import Need, Tab, Tool

_NEEDS = Need.CLASSES | Need.ANSWER

TOOL = Tool(
    "losses",
    tr_noop("Loss functions"),
    tabs=(
        Tab(
            f"{__name__}.curves.page:CurvesPage",
            tr_noop(
                "How large is each point's loss under different loss functions? Choose a loss"
                " to show the points on its curve."
            ),
            "curves",
            tr_noop("Curves"),
            _NEEDS,
        ),
        Tab(
            f"{__name__}.boundaries.page:BoundariesPage",
            tr_noop(
                "How does the loss function change the boundary? The picture has one boundary"
                " for each loss. Drag a point far from the others."
            ),
            "boundaries",
            tr_noop("Boundaries"),
            _NEEDS | Need.PLANE,
            draws_on="original",
        ),
    ),
    achievements=("squared-chosen", "squared-moved"),
    state={"loss": "hinge"},
)
