"""Place a line of your own, then watch the perceptron find one."""

from kernelstudio.i18n import tr_noop
from kernelstudio.tools.declaration import Need, Tab, Tool

_NEEDS = Need.CLASSES | Need.PLANE

TOOL = Tool(
    "perceptron",
    tr_noop("Your line, then the perceptron's"),
    tabs=(
        Tab(
            f"{__name__}.line.page:LinePage",
            "line",
            tr_noop("Your line"),
            _NEEDS,
            draws_on="original",
            has_own_boundary=True,
        ),
        Tab(
            f"{__name__}.steps.page:StepsPage",
            "steps",
            tr_noop("Step by step"),
            _NEEDS,
            draws_on="original",
            has_own_boundary=True,
        ),
        Tab(
            f"{__name__}.orders.page:OrdersPage",
            "orders",
            tr_noop("Many orders"),
            _NEEDS | Need.ANSWER,
            draws_on="original",
            has_own_boundary=True,
        ),
    ),
    achievements=(
        *("line-moved", "line-separates", "svm-revealed", "perceptron-stepped"),
        *("perceptron-converged", "perceptron-cycled", "orders-overlaid"),
    ),
    state={"line": (), "reveal": False, "step": 0, "seed": 0},
    keys="Alt+1",
)
