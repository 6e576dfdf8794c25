"""The words of a grid of settings: each panel's title and result, and what they share."""

from collections.abc import Sequence

import numpy as np

from kernelstudio.explain.held_out import headline, marked_if_searched
from kernelstudio.explain.summary import (
    named_space,
    named_value,
    preparation,
    setup_sentence,
    space_phrase,
)
from kernelstudio.explain.verdict import verdict
from kernelstudio.i18n import clauses, tr
from kernelstudio.learning.analysis.assessment import Assessment
from kernelstudio.learning.models.catalogue import MODELS
from kernelstudio.learning.models.perceptron import UPDATE_LIMIT
from kernelstudio.learning.settings import SPACES, Settings
from kernelstudio.numerals import as_typed, percent
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.variations import KERNEL, MODEL, PINNED, SETTINGS, Changes, label_of


def variation_title(name: str) -> str:
    return {
        KERNEL: tr("Kernel"),
        MODEL: tr("Model"),
        SETTINGS: tr("Pinned and current settings"),
    }.get(name) or label_of(name)


def value_title(name: str, value: str | float) -> str:
    if isinstance(value, str):
        return tr((MODELS[value] if name == MODEL else SPACES[value]).title)
    return f"{label_of(name)} = {as_typed(value)}"


def panel_title(changes: Changes, settings: Settings) -> str:
    """The title of one panel of a grid. `settings` are that panel's settings."""
    if SETTINGS not in changes:
        return ", ".join(value_title(name, value) for name, value in changes.items())
    values = (named_value(each, settings.values[each.name]) for each in settings.parameters)
    # The values come first, as they differ most often and a narrow panel cuts off the end.
    words = clauses(*values, named_space(settings), tr(settings.model_kind.title))
    title = tr("Pinned: {settings}") if changes[SETTINGS] == PINNED else tr("Current: {settings}")
    return title.format(settings=words)


def panel_results(panels: Sequence[SolvedStudy], *, figures: bool = True) -> list[list[str]]:
    """The phrases that give each panel's result.

    Margins are left out unless all panels share one feature space, as only then can they be
    compared.
    """
    kernels = [each.solution.kernel for each in panels if each.solution]
    has_one_space = all(kernel == kernels[0] for kernel in kernels)
    return [_result(each, figures, has_one_space) for each in panels]


def _result(solved: SolvedStudy, has_figures: bool, has_margin: bool) -> list[str]:
    """One panel's result. The main phrase is first, as a narrow panel cuts off the end."""
    if solved.study.view.hides_answer or not (solved.trained or solved.refusal):
        return []
    said = verdict(solved, is_brief=True)
    went_well = solved.trained and solved.trained.status.is_success and said.tone != "alert"
    facts = solved.solution.facts() if solved.solution and not has_margin else ()
    left_out = [fact.words for fact in facts if fact.key == "margin"]
    figures = [words for words in reversed(said.figures) if has_figures and words not in left_out]
    return [*_scores(solved), *([] if went_well else [said.headline]), *figures]


def _scores(solved: SolvedStudy) -> list[str]:
    """The training score beside the cross-validated score. Their difference shows overfitting."""
    found, trained = solved.cross_validated, solved.trained
    if found is None or trained is None:
        return []
    if found.accuracy is None:
        words = tr("cross-validated: {score}").format(score=headline(found))
    else:
        right = float(np.mean(~trained.is_wrong[found.rows]))
        words = tr("accuracy {training}% in training, {validated}% cross-validated")
        words = words.format(training=percent(right), validated=percent(found.accuracy))
    return [marked_if_searched(words, Assessment.of(trained, found, solved.study.searches))]


def why_empty(solved: SolvedStudy) -> str:
    """Says why a panel is empty, if it shows neither a solution nor conflicting points."""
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
    prepared = dict.fromkeys(words for solved in solved_studies for words in preparation(solved))
    if SETTINGS in varies:  # each panel's title has the rest
        return setup_sentence("", [], [*prepared])
    parameters = dict.fromkeys(
        each for solved in solved_studies for each in solved.study.settings.parameters
    )
    fixed = (each for each in parameters if each.name not in {*varies, UPDATE_LIMIT.name})
    values = [named_value(each, settings.values[each.name]) for each in fixed]
    return setup_sentence(
        "" if MODEL in varies else tr(settings.model_kind.title),
        values if KERNEL in varies else [space_phrase(settings), *values],
        [*prepared],
    )
