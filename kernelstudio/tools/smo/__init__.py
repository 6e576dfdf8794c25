"""Sequential minimal optimisation (SMO), one step at a time."""

from kernelstudio.i18n import tr_noop
from kernelstudio.tools.declaration import Need, Tab, Tool

TOOL = Tool(
    "smo",
    tr_noop("SMO, step by step"),
    tabs=(
        Tab(
            f"{__name__}.page:SmoPage",
            tr_noop(
                "How is an SVM trained? Press the play button to watch the SMO algorithm"
                " improve two multipliers at a time."
            ),
            needs=Need.CLASSES | Need.SVM | Need.PLANE,
            draws_on="original",
            has_own_boundary=True,
        ),
    ),
    achievements=("smo-stepped", "smo-clipped", "smo-finished"),
    state={"step": 0},
)
