"""The tool that calculates φ(x)·φ(z) with the features, and κ(x, z) without them."""

from kernelstudio.i18n import tr_noop
from kernelstudio.tools.declaration import Need, Tab, Tool

TOOL = Tool(
    "trick",
    tr_noop("The kernel trick"),
    tabs=(
        Tab(
            f"{__name__}.page:TrickPage",
            tr_noop(
                "A kernel κ gives φ(x)·φ(z) without calculating the features φ. Do the two ways"
                " agree? Choose points x and z, and compare."
            ),
            needs=Need.CLASSES | Need.PLANE,
            draws_on="original",
        ),
    ),
    achievements=("pair-picked", "order-raised"),
    state={"pair": (), "points": (), "order": 2},
    keys="Alt+5",
)
