"""The representer theorem: f as a sum with one term for each point."""

from kernelstudio.i18n import tr_noop
from kernelstudio.tools.declaration import LAST, Need, Tab, Tool

TOOL = Tool(
    "bumps",
    tr_noop("f(x), term by term"),
    tabs=(
        Tab(
            f"{__name__}.page:BumpsPage",
            tr_noop(
                "How is the function f(x) built from the training points? Move the slider left,"
                " then right, to add the points' terms one by one."
            ),
            needs=Need.ANSWER,
            draws_on="original",
        ),
    ),
    achievements=("terms-scrubbed",),
    state={"terms": LAST, "height": ()},
)
