"""Cover's theorem, tried on the user's points."""

from kernelstudio.i18n import tr_noop
from kernelstudio.tools.declaration import Need, Tab, Tool

TOOL = Tool(
    "cover",
    tr_noop("Cover's theorem"),
    tabs=(
        Tab(
            f"{__name__}.page:CoverPage",
            tr_noop(
                "If N points get random class labels, how often are they separable after a lift to"
                " d dimensions? Run the experiment."
            ),
            needs=Need.CLASSES | Need.PLANE,
            draws_on="original",
        ),
    ),
    achievements=("cover-finished",),
    state={"count": 0, "labellings": 1_000, "dimension": 2, "seed": 0, "runs": False},
    keys="Alt+7",
)
