"""The losses of classification, and the boundary that each one leads to."""

from kernelstudio.i18n import tr_noop
from kernelstudio.tools.declaration import Need, Tab, Tool

_NEEDS = Need.CLASSES | Need.ANSWER

TOOL = Tool(
    "losses",
    tr_noop("Losses"),
    tabs=(
        Tab(f"{__name__}.curves.page:CurvesPage", "curves", tr_noop("Curves"), _NEEDS),
        Tab(
            f"{__name__}.boundaries.page:BoundariesPage",
            "boundaries",
            tr_noop("Boundaries"),
            _NEEDS | Need.PLANE,
            draws_on="original",
        ),
    ),
    achievements=("squared-chosen", "squared-moved"),
    state={"loss": "hinge"},
)
