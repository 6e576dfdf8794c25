"""The entries of a menu that move a slice to a point, or back to the mean."""

from dataclasses import replace

from PySide6.QtWidgets import QMenu

from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.i18n import tr


def add_slice_choices(menu: QMenu, bench: Workbench, index: int | None) -> None:
    """Adds the menu entries that move the slice to the mean, or to the point `index` if any."""

    def pass_through(row: tuple[float, ...] | None) -> None:
        view = bench.study.view
        bench.set_view(replace(view, slice=view.slice._replace(through=row)))

    own = None if index is None else bench.study.slice.row_through(index)
    to_point = menu.addAction(tr("Show the slice through this point"), lambda: pass_through(own))
    to_point.setEnabled(own is not None)
    to_mean = menu.addAction(tr("Show the slice through the mean"), lambda: pass_through(None))
    to_mean.setEnabled(bench.study.view.slice.through is not None)
