"""The representer theorem: f as a sum with one term for each point."""

from kernelstudio.i18n import tr_noop
from kernelstudio.tools.declaration import LAST, Need, Tab, Tool

TOOL = Tool(
    "bumps",
    tr_noop("f as a sum of bumps"),
    tabs=(Tab(f"{__name__}.page:BumpsPage", needs=Need.ANSWER, draws_on="original"),),
    achievements=("terms-scrubbed",),
    state={"terms": LAST, "height": ()},
)
