"""The dual problem, its multipliers, and f(x) as a sum over the support vectors."""

from kernelstudio.i18n import tr_noop
from kernelstudio.tools.declaration import Need, Tab, Tool

TOOL = Tool(
    "dual",
    tr_noop("The dual, opened"),
    tabs=(
        Tab(f"{__name__}.problem.page:ProblemPage", "problem", tr_noop("Problem"), Need.ANSWER),
        Tab(f"{__name__}.points.page:MultipliersPage", "points", tr_noop("Points"), Need.ANSWER),
        Tab(
            f"{__name__}.f.page:ProbePage",
            "f",
            "f(x)",
            Need.CLASSES | Need.PLANE | Need.ANSWER,
            draws_on="original",
        ),
    ),
    achievements=("table-sorted", "f-probed", "non-support-removed"),
    state={"x": ()},
    keys="Alt+2",
)
