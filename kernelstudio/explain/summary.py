"""The line under an exported figure: the settings that made it, and what came of them."""

from collections.abc import Iterator

from kernelstudio.explain.verdict import Verdict, verdict
from kernelstudio.i18n import tr
from kernelstudio.learning.models.perceptron import UPDATE_LIMIT
from kernelstudio.learning.parameters import Parameter
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.tasks import Task
from kernelstudio.numerals import short
from kernelstudio.solved_study import SolvedStudy


def summary(solved: SolvedStudy) -> str:
    settings = solved.study.settings
    outcome = Verdict("") if solved.study.view.hides_answer else verdict(solved)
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
    return " · ".join(filter(None, parts))


def preparation(solved: SolvedStudy) -> Iterator[str]:
    settings = solved.study.settings
    if settings.standardise:
        yield tr("standardised")
    if (
        settings.task is Task.CLASSIFICATION
        and settings.model_kind.takes_weights
        and settings.class_weights
    ):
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
    if settings.kind.is_typed:
        return f"{'z' if settings.is_lift else 'κ(x, z)'} = {settings.formula}"
    title = tr(settings.kind.title)
    return title if settings.is_lift else tr("{name} kernel").format(name=title)
