"""The words of a grid of settings: each panel's title and result, and what they share."""

from collections.abc import Sequence

from kernelstudio.explain.summary import named_space, named_value, preparation
from kernelstudio.explain.verdict import verdict
from kernelstudio.i18n import tr
from kernelstudio.learning.models.catalogue import MODELS
from kernelstudio.learning.models.perceptron import UPDATE_LIMIT
from kernelstudio.learning.settings import SPACES
from kernelstudio.numerals import short
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.variations import KERNEL, MODEL, Changes, label_of


def variation_title(name: str) -> str:
    return {KERNEL: tr("Kernel"), MODEL: tr("Model")}.get(name) or label_of(name)


def value_title(name: str, value: str | float) -> str:
    if isinstance(value, str):
        return tr((MODELS[value] if name == MODEL else SPACES[value]).title)
    return f"{label_of(name)} = {short(value, 8)}"


def panel_title(changes: Changes) -> str:
    return ", ".join(value_title(name, value) for name, value in changes.items())


def panel_result(solved: SolvedStudy, *, figures: bool = True) -> list[str]:
    """What matters most comes first, as a narrow panel keeps only the beginning."""
    if solved.study.view.hides_answer or not (solved.trained or solved.refusal):
        return []
    said = verdict(solved)
    is_plain = solved.trained and solved.trained.status.is_success and said.tone != "alert"
    return [*([] if is_plain else [said.headline]), *reversed(said.figures if figures else ())]


def why_empty(solved: SolvedStudy) -> str:
    """For a panel that has neither a solution nor a picture of why not."""
    trained = solved.trained
    is_drawn = trained and (
        trained.fits or any(each.solution.witness is not None for each in trained.machines)
    )
    return "" if is_drawn or solved.study.view.hides_answer else verdict(solved).advice


def shared_settings(solved_studies: Sequence[SolvedStudy]) -> str:
    settings, varies = (
        solved_studies[0].study.settings,
        {each.name for each in solved_studies[0].study.view.vary},
    )
    parameters = dict.fromkeys(
        each for solved in solved_studies for each in solved.study.settings.parameters
    )
    fixed = (each for each in parameters if each.name not in {*varies, UPDATE_LIMIT.name})
    parts = (
        "" if MODEL in varies else tr(settings.model_kind.title),
        "" if KERNEL in varies else named_space(settings),
        *(named_value(each, settings.values[each.name]) for each in fixed),
        *dict.fromkeys(words for solved in solved_studies for words in preparation(solved)),
    )
    return " · ".join(filter(None, parts))
