"""The small controls in the views' headers. Each control is shown only while it applies."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QButtonGroup, QHBoxLayout, QSizePolicy, QToolButton, QWidget

from kernelstudio.explain.pairs import pair_name
from kernelstudio.figures.lifted.embedding import EmbeddingKind
from kernelstudio.figures.lifted.geometry import LiftedPicture
from kernelstudio.gui.canvases.lifted_canvas import LiftedCanvas
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.widgets.compact_combo_box import CompactComboBox
from kernelstudio.i18n import tr, tr_noop
from kernelstudio.learning.data.slices import MixedPlane, SliceChoice
from kernelstudio.learning.data.training_set import feature_columns
from kernelstudio.learning.training import Pair
from kernelstudio.study import UNITS_DIFFER, LiftedAs, Study

_MIXED: dict[MixedPlane, str] = {
    "fitted": tr_noop("fitted plane"),
    "principal": tr_noop("principal plane"),
}


def _change_view(bench: Workbench, **changes: Any) -> None:
    bench.set_view(replace(bench.study.view, **changes))


def _row(parent: QWidget, widgets: Sequence[QWidget]) -> None:
    row = QHBoxLayout(parent)
    row.setContentsMargins(0, 0, 4, 0)
    row.setSpacing(0)
    for widget in widgets:
        row.addWidget(widget)


class SliceChooser(QWidget):
    """Chooses the 2-D slice that the original view shows, when there are more than two features."""

    def __init__(self, bench: Workbench, parent: QWidget) -> None:
        super().__init__(parent)
        self._bench = bench
        self.across = CompactComboBox(
            self,
            tr(
                "Choose a feature for the horizontal axis, or a plane whose axes combine all"
                " the features. The fitted plane is chosen to agree with the model's"
                " predictions. The principal plane shows the directions in which the points"
                " vary most."
            ),
        )
        self.up = CompactComboBox(self, tr("The feature on the vertical axis"))
        self.through = CompactComboBox(
            self,
            tr(
                "The picture is a 2-D slice of a space with more features. Choose the point that"
                " the slice passes through."
            ),
        )
        _row(self, [self.across, self.up, self.through])
        self.across.activated.connect(lambda index: self._choose_column(0, index - len(_MIXED)))
        self.up.activated.connect(lambda index: self._choose_column(1, index))
        self.through.activated.connect(self._choose_through)
        bench.study_changed.connect(self._show)
        bench.selection_changed.connect(self._show)
        self._show()

    def _features(self) -> list[int]:
        return feature_columns(self._bench.study.dataset, self._bench.study.settings.task)

    def _show(self) -> None:
        study, features = self._bench.study, self._features()
        self.setHidden(len(features) <= 2)
        if len(features) <= 2:
            return
        names = [study.dataset.feature_names[column] for column in features]
        across, up = (-1 if at is None else features.index(at) for at in study.slice.columns)
        can_fit = study.settings.task.predicts
        mixed = list(_MIXED).index(study.view.slice.plane if can_fit else "principal")
        current = mixed if study.slice.is_mixed else len(_MIXED) + across
        self.across.show_choices([*map(tr, _MIXED.values()), *names], current)
        self.across.allow(0, can_fit)
        self.up.show_choices(names if up >= 0 else [], up)
        chosen = _chosen_point(study)
        choices = [tr("through the mean"), *chosen, tr("through the selected point")]
        self.through.show_choices(choices, len(chosen))
        self.through.allow(len(choices) - 1, len(self._bench.selection) == 1)

    def _choose_column(self, axis: int, index: int) -> None:
        study, features = self._bench.study, self._features()
        if index < 0:
            self._choose(study.view.slice._replace(columns=None, plane=list(_MIXED)[index]))
            return
        new = features[index]
        was, other = study.slice.columns[axis], study.slice.columns[1 - axis]
        if other is None or other == new:  # a feature that is shown already swaps places
            other = was if was is not None else next(each for each in features if each != new)
        self._choose(study.view.slice._replace(columns=(other, new) if axis else (new, other)))

    def _choose_through(self, index: int) -> None:
        study, selection = self._bench.study, self._bench.selection
        if index == 0:
            self._choose(study.view.slice._replace(through=None))
        elif index == self.through.count() - 1:
            point = study.slice.row_through(selection[0])
            self._choose(study.view.slice._replace(through=point))
        self._show()

    def _choose(self, choice: SliceChoice) -> None:
        study = self._bench.study
        if choice != study.view.slice:
            self._bench.set_view(
                replace(study, view=replace(study.view, slice=choice)).fitted().view
            )


def _chosen_point(study: Study) -> list[str]:
    """Returns the words for the point that the slice passes through, which may since have gone."""
    through, dataset = study.view.slice.through, study.dataset
    if through is None or len(through) != dataset.dimension:
        return []
    if (point := study.slice.point_at(through)) is None:
        return [tr("through a point's old position")]
    return [tr("through point {name}").format(name=dataset.row_name(point))]


class ScalesSwitch(QToolButton):
    """The button that gives both axes the same scale.

    It is offered for a table's own columns, and for points that one scale squeezes into a stripe.
    """

    def __init__(self, bench: Workbench, parent: QWidget) -> None:
        super().__init__(parent, autoRaise=True)
        self._bench = bench
        self.setText("1:1")
        self.setCheckable(True)
        self.setToolTip(tr("Use the same scale on both axes"))
        self.setAccessibleName(self.toolTip())
        self.clicked.connect(lambda is_on: _change_view(bench, equal_scales=is_on))
        bench.study_changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        study = self._bench.study
        left, right, bottom, top = study.limits
        shorter, longer = sorted((right - left, top - bottom))
        is_uneven = study.preset is None and longer > UNITS_DIFFER * shorter
        applies = is_uneven or study.view.equal_scales is not None or study.dataset.row_names
        self.setHidden(study.slice.is_line or not applies)
        self.setChecked(study.has_equal_scales)


class ComponentChooser(CompactComboBox):
    def __init__(self, bench: Workbench, parent: QWidget) -> None:
        super().__init__(parent, tr("The principal component whose contour lines are drawn"))
        self._bench = bench
        self.activated.connect(lambda index: _change_view(bench, component=index))
        bench.live.solved_changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        solved, wanted = self._bench.live.solved, self._bench.study.view.component
        fit = solved.fit if solved else None
        names = [column.label for column in fit.columns()] if fit and fit.functions[1:] else []
        self.show_choices(names, min(wanted, len(names) - 1))


class PairChooser(CompactComboBox):
    """Chooses which of several binary classifiers is in focus."""

    def __init__(self, bench: Workbench, parent: QWidget) -> None:
        super().__init__(
            parent, tr("The model is made of several binary classifiers. Choose which one to show.")
        )
        self._bench = bench
        self._pairs: list[Pair | None] = []
        self.activated.connect(lambda index: _change_view(bench, pair=self._pairs[index]))
        bench.live.solved_changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        solved, wanted = self._bench.live.solved, self._bench.study.view.pair
        machines = solved.trained.machines if solved and solved.trained else ()
        pairs = [machine.pair for machine in machines] if machines[1:] else []
        names = solved.study.dataset.shown_class_names if solved else ()
        choices = [pair_name(pair, names) for pair in pairs]
        if wanted in pairs:
            choices.append(tr("Do not highlight a pair in the original space"))
        self._pairs = [*pairs, None]
        shown = solved.machine.pair if solved and solved.machine else None
        self.show_choices(choices, pairs.index(shown) if shown in pairs else 0)


class _NarrowButton(QToolButton):
    """A button with little space beside its text, so that a header's controls fit on one row."""

    def sizeHint(self) -> QSize:
        width = self.fontMetrics().horizontalAdvance(f" {self.text()} ")
        return QSize(width, super().sizeHint().height())


class LiftedSwitch(QWidget):
    """Switches the lifted view between the feature space and the decision surface."""

    def __init__(self, canvas: LiftedCanvas) -> None:
        super().__init__()
        self._bench, self._canvas = canvas.bench, canvas
        words: dict[LiftedAs, tuple[str, str]] = {
            "features": (
                tr("Feature space"),
                tr("Show the feature space, where the decision boundary is a plane"),
            ),
            "surface": (
                tr("Surface f(x)"),
                tr("Show the decision surface, whose height at each point x is f(x)"),
            ),
        }
        self.buttons = {name: _NarrowButton(autoRaise=True) for name in words}
        group = QButtonGroup(self)
        _row(self, list(self.buttons.values()))
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Preferred)
        for name, button in self.buttons.items():
            button.setText(words[name][0])
            button.setToolTip(words[name][1])
            button.setCheckable(True)
            button.setAccessibleName(button.toolTip())
            group.addButton(button)
        group.buttonClicked.connect(self._choose)
        canvas.bench.live.solved_changed.connect(self._show)
        self._show()

    def toggle(self) -> None:
        shows_features = self._bench.study.lifted_as == "features"
        self.buttons["surface" if shows_features else "features"].click()

    def _show(self) -> None:
        """Marks the picture that is shown. That is the other one if the chosen cannot exist."""
        live, wanted = self._bench.live, self._bench.study.lifted_as
        shown, picture = wanted, live.pictures.get(self._canvas.view)
        is_answered = live.solved and live.solved.study.lifted_as == wanted
        is_answered = is_answered and not self._bench.study.view.hides_answer
        if is_answered and isinstance(picture, LiftedPicture):
            if picture.embedding.is_feature_space:
                shown = "features"
            elif picture.embedding.kind is EmbeddingKind.SURFACE:
                shown = "surface"
        self.buttons[shown].setChecked(True)
        for name, button in self.buttons.items():
            button.setEnabled(name == shown or name != wanted)

    def _choose(self, button: QToolButton) -> None:
        study = self._bench.study
        chosen = next(name for name, each in self.buttons.items() if each is button)
        # Going back to the usual picture lets the next lift or kernel show its own usual one.
        usual = replace(study, view=replace(study.view, lifted_as=None)).lifted_as
        _change_view(self._bench, lifted_as=None if chosen == usual else chosen)
