"""The caption under an exported figure, which gives the settings and the result."""

from collections.abc import Iterator, Sequence

from kernelstudio.display import QUESTION_LAYERS
from kernelstudio.explain.verdict import verdict
from kernelstudio.i18n import sentences, tr
from kernelstudio.learning.formula.tokens import right_side
from kernelstudio.learning.models.perceptron import UPDATE_LIMIT
from kernelstudio.learning.parameters import Parameter
from kernelstudio.learning.settings import Settings
from kernelstudio.numerals import as_typed, with_subscripts
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Study, ViewName

# The other kernels are named after people, and keep their capital letters.
_COMMON_NOUNS = ("linear", "polynomial", "sigmoid")


def asks_for_the_model(study: Study) -> bool:
    """Whether any layer that draws the model in the original space is switched on."""
    return bool(study.view.layers - QUESTION_LAYERS - {"plane"})


def summary(solved: SolvedStudy, views: Sequence[ViewName]) -> str:
    """The caption's text. It is empty if these views are set to show only the points."""
    settings, view = solved.study.settings, solved.study.view
    if set(views) == {"original"} and not asks_for_the_model(solved.study):
        return ""
    parameters = (each for each in settings.parameters if each is not UPDATE_LIMIT)
    values = [named_value(each, settings.values[each.name]) for each in parameters]
    setup = setup_sentence(
        tr(settings.model_kind.title), [space_phrase(settings), *values], [*preparation(solved)]
    )
    if view.hides_answer:
        return sentences(
            tr("The settings to use are: {settings}").format(settings=setup), solved.refusal
        )
    return sentences(setup, _outcome(solved), solved.refusal)


def setup_sentence(model: str, settings: Sequence[str], prepared: Sequence[str]) -> str:
    """A sentence that names the model, its settings and how the data was prepared.

    The model or the settings may be empty, where they differ from panel to panel.
    """
    if model and settings:
        words = tr("{model} with {settings}").format(model=model, settings=joined(settings))
    elif settings:
        words = tr("Every panel uses {settings}").format(settings=joined(settings))
    else:
        words = model
    if prepared:
        notes = tr(", ").join(prepared)
        words = tr("{words} ({notes})").format(words=words or tr("In every panel"), notes=notes)
    return words and tr("{words}.").format(words=words)


def _outcome(solved: SolvedStudy) -> str:
    said = verdict(solved)
    if not said.figures:
        return tr("{words}.").format(words=said.headline)
    figures = tr("; ").join(said.figures)
    if said.headline == tr("Trained"):
        return tr("Result: {figures}.").format(figures=figures)
    return tr("{outcome}: {figures}.").format(outcome=said.headline, figures=figures)


def joined(parts: Sequence[str]) -> str:
    """Joins phrases into a list such as "a, b and c"."""
    *others, last = parts
    return (
        tr("{first} and {last}").format(first=tr(", ").join(others), last=last) if others else last
    )


def space_phrase(settings: Settings) -> str:
    """The kernel or the lift, as it is named in the middle of a sentence."""
    name, title = named_space(settings), tr(settings.kernel_kind.title)
    if settings.is_lift and "=" in name:
        return tr("the lift {formula}").format(formula=name)
    if settings.is_lift:
        return tr("the {name}").format(name=name.lower())
    if settings.kernel_kind.is_typed:
        return tr("the kernel {formula}").format(formula=name)
    return tr("the {name} kernel").format(
        name=title.lower() if settings.space in _COMMON_NOUNS else title
    )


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
        yield tr("one-vs-one") if is_paired else tr("one-vs-rest")


def named_value(parameter: Parameter, value: float) -> str:
    return f"{tr(parameter.label)} = {as_typed(value)}"


def named_space(settings: Settings) -> str:
    if settings.kernel_kind.is_typed:
        formula = with_subscripts(right_side(settings.formula))
        is_whole_map = formula.replace(" ", "").startswith("(x₁,x₂,")
        return f"{'φ(x)' if is_whole_map else 'h' if settings.is_lift else 'κ(x, z)'} = {formula}"
    title = tr(settings.kernel_kind.title)
    return with_subscripts(title) if settings.is_lift else tr("{name} kernel").format(name=title)
