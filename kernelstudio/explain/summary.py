"""The line under an exported figure: the settings that made it, and what came of them."""

from collections.abc import Iterator, Sequence

from kernelstudio.display import QUESTION_LAYERS
from kernelstudio.explain.verdict import Verdict, verdict
from kernelstudio.i18n import tr
from kernelstudio.learning.models.perceptron import UPDATE_LIMIT
from kernelstudio.learning.parameters import Parameter
from kernelstudio.learning.settings import Settings
from kernelstudio.numerals import short
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Study, ViewName


def asks_for_the_model(study: Study) -> bool:
    """Whether any layer that draws the model in the original space is switched on."""
    return bool(study.view.layers - QUESTION_LAYERS - {"plane"})


def summary(solved: SolvedStudy, views: Sequence[ViewName]) -> str:
    """Empty if these views are set to show the points alone."""
    settings, view = solved.study.settings, solved.study.view
    if set(views) == {"original"} and not asks_for_the_model(solved.study):
        return ""
    outcome = Verdict("") if view.hides_answer else verdict(solved)
    parameters = (each for each in settings.parameters if each is not UPDATE_LIMIT)
    values = (named_value(each, settings.values[each.name]) for each in parameters)
    model = tr(settings.model_kind.title)
    parts = (
        model,
        named_space(settings),
        *values,
        *preparation(solved),
        outcome.headline,
        *outcome.figures,
        solved.refusal,
    )
    text = " · ".join(filter(None, parts))
    return tr("To be solved with: {settings}").format(settings=text) if view.hides_answer else text


def preparation(solved: SolvedStudy) -> Iterator[str]:
    settings = solved.study.settings
    if settings.standardise:
        yield tr("standardised")
    if settings.class_weights and settings.task.needs_classes and settings.model_kind.takes_weights:
        yield (
            tr("balanced classes")
            if settings.class_weights == "balanced"
            else tr("weighted classes")
        )
    if solved.trained and len(solved.trained.machines) > 1:
        is_paired = settings.multiclass == "one-vs-one"
        yield tr("one against one") if is_paired else tr("one against the rest")


def named_value(parameter: Parameter, value: float) -> str:
    return f"{tr(parameter.label)} = {short(value, 4)}"


def named_space(settings: Settings) -> str:
    if settings.kernel_kind.is_typed:
        return f"{'z' if settings.is_lift else 'κ(x, z)'} = {settings.formula}"
    title = tr(settings.kernel_kind.title)
    return title if settings.is_lift else tr("{name} kernel").format(name=title)
