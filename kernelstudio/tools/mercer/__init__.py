"""Mercer's test of whether a function is a kernel, on the user's points."""

from kernelstudio.i18n import tr_noop
from kernelstudio.tools.declaration import Tab, Tool

TOOL = Tool(
    "mercer",
    tr_noop("Is it a kernel?"),
    tabs=(
        Tab(
            f"{__name__}.page:MercerPage",
            tr_noop(
                "Is this function a valid kernel? Its Gram matrix K must be symmetric, with no"
                " negative eigenvalue. Choose a formula to test."
            ),
            draws_on="original",
        ),
    ),
    achievements=("kernel-passed", "witness-found", "asymmetry-found"),
    keys="Alt+6",
)
