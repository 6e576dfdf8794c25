"""The tool in which the user places a line, and then watches the perceptron find one."""

from kernelstudio.i18n import tr_noop
from kernelstudio.tools.declaration import Need, Tab, Tool

_NEEDS = Need.CLASSES | Need.PLANE

TOOL = Tool(
    "perceptron",
    tr_noop("Your line and the perceptron"),
    tabs=(
        Tab(
            f"{__name__}.line.page:LinePage",
            tr_noop(
                "Can you separate the classes with a straight line, and how wide can you make"
                " its margin? Drag your line in the picture."
            ),
            "line",
            tr_noop("Your line"),
            _NEEDS,
            draws_on="original",
            has_own_boundary=True,
        ),
        Tab(
            f"{__name__}.steps.page:StepsPage",
            tr_noop(
                "How does the perceptron find the weight vector w and the offset b of a boundary?"
                " Press the play button to watch it correct one misclassified point at a time."
            ),
            "steps",
            tr_noop("Step by step"),
            _NEEDS,
            draws_on="original",
            has_own_boundary=True,
        ),
        Tab(
            f"{__name__}.orders.page:OrdersPage",
            tr_noop(
                "Does the order of the points change the perceptron's boundary? Compare the"
                " results for many random orders with the hard-margin SVM's boundary."
            ),
            "orders",
            tr_noop("Random orders"),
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
