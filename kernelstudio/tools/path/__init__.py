"""The soft-margin SVM for every value of C."""

from kernelstudio.i18n import tr_noop
from kernelstudio.tools.declaration import Need, Tab, Tool

TOOL = Tool(
    "path",
    tr_noop("The effect of C"),
    tabs=(
        Tab(
            f"{__name__}.page:PathPage",
            tr_noop(
                "How does the soft-margin SVM change with C? Drag across the chart to change C,"
                " and watch the margin."
            ),
            needs=Need.CLASSES | Need.SOFT_MARGIN | Need.ANSWER,
        ),
    ),
    achievements=("path-scrubbed",),
)
