"""The Layers menu, and the action that hides the answer."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from kernelstudio.display import DEFAULT_LAYERS, GEOMETRY_LAYERS, LAYER_TITLES, LAYERS, Layer
from kernelstudio.figures.original.geometry import unmet_need
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.widgets.actions import action, fill, submenu
from kernelstudio.i18n import tr

_IN_THE_LIFTED_SPACE: tuple[Layer, ...] = ("sheet", "plane")


class LayerMenu(QMenu):
    def __init__(self, bench: Workbench, parent: QWidget) -> None:
        super().__init__(tr("Layers"), parent)
        self._bench = bench
        self.hide_answer = action(
            self,
            tr("Hide the answer"),
            self._hide_answer,
            keys="H",
            checked=False,
            tip=tr("Hides the model's result, so that you can guess it first."),
        )
        self.layers = {
            layer: action(self, tr(LAYER_TITLES[layer]), partial(self._show, layer), checked=False)
            for layer in LAYERS
        }
        geometry = [self.layers[layer] for layer in GEOMETRY_LAYERS]
        lifted = [self.layers[layer] for layer in _IN_THE_LIFTED_SPACE]
        others = [switch for switch in self.layers.values() if switch not in (*geometry, *lifted)]
        usual = action(self, tr("Show the default layers"), partial(self._set, DEFAULT_LAYERS))
        fill(
            self, [*others, submenu(self, tr("Geometry of the margin"), geometry)], lifted, [usual]
        )
        bench.study_changed.connect(self._follow)
        self.aboutToShow.connect(self._list)
        self._follow()
        self._list()

    def _follow(self) -> None:
        self.hide_answer.setChecked(self._bench.study.view.hides_answer)

    def _list(self) -> None:
        """Updates the entries. A layer that does not apply says why, but can still be ticked."""
        study, live = self._bench.study, self._bench.live
        is_known = live.solved and live.is_current and not study.view.hides_answer
        for layer, switch in self.layers.items():
            why = unmet_need(
                layer, study, live.solved.trained if live.solved and is_known else None
            )
            title = tr(LAYER_TITLES[layer])
            switch.setText(tr("{layer} ({why})").format(layer=title, why=why) if why else title)
            switch.setChecked(layer in study.view.layers)

    def _show(self, layer: Layer, is_shown: bool) -> None:
        layers = self._bench.study.view.layers
        self._set(layers | {layer} if is_shown else layers - {layer})

    def _set(self, layers: frozenset[Layer]) -> None:
        self._bench.set_view(replace(self._bench.study.view, layers=layers))

    def _hide_answer(self, is_hidden: bool) -> None:
        self._bench.set_view(replace(self._bench.study.view, hides_answer=is_hidden))
