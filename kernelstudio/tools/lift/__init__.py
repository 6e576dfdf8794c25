"""The lift as an animation, which plays in the lifted view."""

from kernelstudio.i18n import tr_noop
from kernelstudio.tools.declaration import Tab, Tool

TOOL = Tool(
    "lift",
    tr_noop("The lift, animated"),
    tabs=(Tab(f"{__name__}.page:LiftPage", views=("lifted",), draws_on="lifted"),),
    achievements=("lift-scrubbed", "lift-played", "gif-exported"),
    state={"step": 0},
    keys="Alt+3",
)
