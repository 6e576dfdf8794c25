"""The lift as an animation, which plays in the lifted view."""

from kernelstudio.i18n import tr_noop
from kernelstudio.tools.declaration import Tab, Tool

TOOL = Tool(
    "lift",
    tr_noop("The lift, animated"),
    tabs=(
        Tab(
            f"{__name__}.page:LiftPage",
            tr_noop(
                "How can a flat plane make a curved boundary? Press the play button to watch"
                " the points being lifted."
            ),
            views=("lifted",),
            draws_on="lifted",
        ),
    ),
    achievements=("lift-scrubbed", "lift-played", "gif-exported"),
    state={"step": 0},
    keys="Alt+3",
)
