"""The tool in which the user types a lift or a kernel, to try it on the points."""

from kernelstudio.i18n import tr_noop
from kernelstudio.tools.declaration import Need, Tab, Tool

TOOL = Tool(
    "formula",
    tr_noop("Your own lift or kernel"),
    tabs=(
        Tab(
            f"{__name__}.page:FormulaPage",
            tr_noop(
                "Can you find a lift or a kernel that separates the points? Type a formula, or"
                " click a sample formula below."
            ),
            needs=Need.CLASSES | Need.PLANE | Need.ANSWER,
            views=("original", "lifted"),
            draws_on="original",
        ),
    ),
    achievements=("formula-tried", "formula-separates"),
    keys="Alt+4",
)
