"""The dual problem, its multipliers, and f(x) as a sum over the support vectors."""

from kernelstudio.i18n import tr_noop
from kernelstudio.tools.declaration import Need, Tab, Tool

TOOL = Tool(
    "dual",
    tr_noop("The dual problem"),
    tabs=(
        Tab(
            f"{__name__}.problem.page:ProblemPage",
            tr_noop(
                "Which optimisation problem does the model solve? Below, xᵢ is point number i, and"
                " yᵢ is its label or target. Move a point or change the kernel, and see what"
                " changes."
            ),
            "problem",
            tr_noop("Problem"),
            Need.ANSWER,
        ),
        Tab(
            f"{__name__}.points.page:MultipliersPage",
            tr_noop(
                "How much does each point affect the solution? Click a heading to sort the table,"
                " or click a row to select its point."
            ),
            "points",
            tr_noop("Multipliers"),
            Need.ANSWER,
        ),
        Tab(
            f"{__name__}.f.page:ProbePage",
            tr_noop(
                "How is the decision value f(x) calculated for a new point x? Each row of the"
                " table gives one term, y·λ·κ(xᵢ, x). Move the mouse over the picture to choose x."
            ),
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
