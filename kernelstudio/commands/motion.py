"""What moves in an animation, as the export dialog, `--animate` and `animate=` choose it."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Literal, NamedTuple, cast

from kernelstudio.commands.figure_choices import variation_of
from kernelstudio.display import Variation
from kernelstudio.errors import InputError
from kernelstudio.i18n import tr
from kernelstudio.learning.models.perceptron import Perceptron
from kernelstudio.study import Study, ViewName
from kernelstudio.tools.declaration import Need
from kernelstudio.variations import KINDS, panels_of, varied

Kind = Literal["lift", "turn", "sweep", "perceptron", "smo"]

FILE_KINDS = ("gif", "pdf", "html")
FRAME_LIMITS = (2, 600)
_STEPS = "steps"  # those of the perceptron if that is the model, and otherwise those of SMO
# The view that each needs. A sweep can have any.
VIEW_OF: dict[str, ViewName] = {
    "lift": "lifted",
    "turn": "lifted",
    _STEPS: "original",
    "perceptron": "original",
    "smo": "original",
}


def usual_count(kind: str) -> int:
    """Returns the default number of frames. The lift has three movements, so it needs more."""
    return 96 if kind == "lift" else 48


class Motion(NamedTuple):
    kind: Kind
    frames: int  # a run of steps or a whole-number parameter may have fewer to show
    parameter: str = ""  # that a sweep changes
    ends: tuple[float, float] = (0.0, 0.0)  # its first and last value

    def check(self, study: Study) -> None:
        """Raises InputError for any problem that can be found before the study is solved."""
        least, most = FRAME_LIMITS
        if not least <= self.frames <= most:
            message = tr("An animation can have from {least} to {most} frames.")
            raise InputError(message.format(least=least, most=most))
        if study.view.vary:
            raise InputError(
                tr(
                    "A grid that compares settings cannot be animated. Choose a single setting"
                    " first."
                )
            )
        if self.kind == "sweep":
            self._check_sweep(study)
        elif VIEW_OF[self.kind] == "original":
            self._check_steps(study)
        elif "lifted" not in study.view.figure.views:
            raise InputError(
                tr(
                    "This animation needs the view of the lifted space. Add that view to the"
                    " figure."
                )
            )

    def _check_sweep(self, study: Study) -> None:
        if self.ends[0] == self.ends[1]:
            raise InputError(tr("The first value and the last value must be different."))
        for changes in panels_of(study.settings, (Variation(self.parameter, self.ends),)):
            varied(study.settings, changes)  # which checks that the value is within its limits

    def _check_steps(self, study: Study) -> None:
        needs = Need.CLASSES | Need.PLANE | Need.ANSWER
        unmet = (needs | Need.SVM if self.kind == "smo" else needs).unmet(study)
        if unmet is Need.ANSWER:
            raise InputError(
                tr("The steps would show the answer, which is hidden. Show the answer first.")
            )
        if unmet is Need.PLANE:
            raise InputError(
                tr("The steps can be drawn only for data with two features. Choose two features.")
            )
        if unmet:
            raise InputError(
                tr(
                    "To animate the perceptron's steps, choose a model that classifies. To"
                    " animate the steps of SMO, choose an SVM that classifies."
                )
            )
        if study.view.figure.views != ("original",):
            raise InputError(
                tr("The steps are drawn only in the original space. Choose that view alone.")
            )


def motion_of(study: Study, animate: object, frames: int | None = None) -> Motion:
    """Makes a motion from a name, from "gamma=0.1:10", or from {"gamma": (0.1, 10)}.

    Raises InputError if the motion is not valid for this study.
    """
    name = str(animate).lower()
    if name == _STEPS:
        name = "perceptron" if study.settings.model_kind is Perceptron else "smo"
    kind = cast("Kind", name if name in VIEW_OF else "sweep")
    motion = Motion(kind, usual_count(kind) if frames is None else frames)
    if kind == "sweep":
        motion = Motion(kind, motion.frames, *_sweep(study, animate))
    motion.check(study)
    return motion


def view_for(animate: object) -> ViewName | None:
    """Returns the view to draw if the user names none. None means the study's own view."""
    return VIEW_OF.get(str(animate).lower())


def _sweep(study: Study, animate: object) -> tuple[str, tuple[float, float]]:
    name, _, ends = str(animate).partition("=")
    if isinstance(animate, Mapping) and len(animate) == 1:
        ((name, ends),) = animate.items()
    is_text = isinstance(ends, str) or not isinstance(ends, Iterable)
    values: list[str | float] = [*(re.split("[:：]", str(ends)) if is_text else ends)]
    if len(values) == 2:
        match variation_of(study, str(name).strip(), values):
            case Variation(name, (int() | float() as start, int() | float() as end), _):
                if name not in KINDS:
                    return name, (start, end)
    raise InputError(
        tr(
            "The animation must be “lift”, “turn”, “steps”, or a parameter with its first and"
            " last value, as in gamma=0.1:10."
        )
    )


def kind_of(path: Path) -> str:
    if (kind := path.suffix[1:].lower()) not in FILE_KINDS:
        message = tr(
            "The name {name} must end in .gif, .pdf or .html, because this is an animation."
        )
        raise InputError(message.format(name=path.name))
    return kind
