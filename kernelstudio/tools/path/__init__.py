"""The soft-margin SVM for every value of C."""

from kernelstudio.i18n import tr_noop
from kernelstudio.tools.declaration import Need, Tab, Tool

TOOL = Tool(
    "path",
    tr_noop("The path over C"),
    tabs=(Tab(f"{__name__}.page:PathPage", needs=Need.CLASSES | Need.SOFT_MARGIN | Need.ANSWER),),
    achievements=("path-scrubbed",),
)
