"""The diagnoses as a list: which of them apply, and why each one matters."""

from collections.abc import Sequence
from typing import NamedTuple

from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from kernelstudio.explain.diagnoses import diagnose
from kernelstudio.explain.suggestion import Suggestion
from kernelstudio.explain.verdict import Verdict, verdict
from kernelstudio.figures.drawing.pen import POINTS_PER_INCH
from kernelstudio.figures.drawing.wrapping import wrapped
from kernelstudio.figures.original.view import OriginalView
from kernelstudio.figures.theme import Style
from kernelstudio.i18n import tr, tr_noop, trn
from kernelstudio.learning.tasks import TASKS, Task
from kernelstudio.solved_study import SolvedStudy

_LINE_HEIGHT = 1.45  # in units of the type size


class Check(NamedTuple):
    title: str
    why: str
    tasks: tuple[Task, ...] = (Task.CLASSIFICATION,)  # under which it can apply


CHECKS = {
    "one-class": Check(
        tr_noop("Every point gets one class"),
        tr_noop(
            "Calling everything by the larger class is the simplest rule there is. The SVM settles"
            " for it when slack is cheap, or when the kernel cannot bend to these classes."
        ),
    ),
    "all-support": Check(
        tr_noop("Every point is a support vector"),
        tr_noop(
            "No point can be left out, so the model stores the points instead of summing them up."
            " Usually γ is so high that each point's kernel dies away before its neighbour: every"
            " point is right, and a new one is a guess."
        ),
    ),
    "all-at-bound": Check(
        tr_noop("All multipliers are at C"),
        tr_noop(
            "The margin has swallowed the points, and each pulls as hard as C allows. The boundary"
            " then follows the classes' averages, not the border between them. Either C is low,"
            " or the kernel is too simple."
        ),
    ),
    "scales": Check(
        tr_noop("The scales differ widely"),
        tr_noop(
            "Kernels and margins measure distance, so the coordinate with the larger numbers"
            " drowns the other, whatever it means. Standardising gives each a mean of 0 and a"
            " standard deviation of 1. You can undo it."
        ),
        TASKS,
    ),
    "indefinite": Check(
        tr_noop("The kernel is indefinite"),
        tr_noop(
            "Its Gram matrix has a negative eigenvalue, so it is not an inner product in any"
            " feature space. The problem is not convex, and the solver can promise only a local"
            " solution."
        ),
        TASKS,
    ),
    "narrow-kernel": Check(
        tr_noop("The kernel is too narrow"),
        tr_noop(
            "Each point is like itself and like no other, so f is a spike at each point and says"
            " nothing of the space between them. Lower γ."
        ),
        (Task.REGRESSION, Task.NOVELTY, Task.EMBEDDING),
    ),
    "flat": Check(
        tr_noop("The fit is nearly flat"),
        tr_noop(
            "The target is never scaled, and no coefficient may exceed C. Values in the thousands"
            " need a C in the thousands, and an ε to match. Otherwise the kernel may be too simple."
        ),
        (Task.REGRESSION,),
    ),
    "wide-tube": Check(
        tr_noop("The tube holds every point"),
        tr_noop(
            "Errors smaller than ε cost nothing, so the flattest f wins, and there is no support"
            " vector. ε is in the target's own units."
        ),
        (Task.REGRESSION,),
    ),
}


def all_clear(solved: SolvedStudy) -> Verdict:
    """What to say when no diagnosis applies, which is not always good news."""
    said = verdict(solved)
    trained = solved.trained
    if trained is None or not trained.status.is_success or said.tone == "alert":
        return said
    if solved.classifier and (count := len(trained.mistakes)):
        advice = trn(
            "It makes {count:,} mistake. That is to be expected where the classes overlap."
            " Elsewhere, C is low or the kernel is too simple.",
            "It makes {count:,} mistakes. That is to be expected where the classes overlap."
            " Elsewhere, C is low or the kernel is too simple.",
            count,
        )
        return Verdict(tr("No fault found"), "plain", advice.format(count=count))
    return Verdict(tr("No fault found"), "good")


def paint_findings(
    figure: Figure, style: Style, solved: SolvedStudy, suggestions: Sequence[Suggestion]
) -> None:
    """The original space, with the diagnoses under it."""
    paragraphs = []
    for found in diagnose(solved):
        labels = " / ".join(
            suggestion.label for suggestion in suggestions if suggestion.diagnosis == found.name
        )
        paragraphs += [(found.text, style.alert), (tr(CHECKS[found.name].why), style.muted)]
        paragraphs += [(f"→ {labels}", style.ink)] * bool(labels)
    if not paragraphs:
        said = all_clear(solved)
        paragraphs = [(said.headline, style.ink), (said.advice, style.muted)]
    width, height = figure.get_size_inches() * POINTS_PER_INCH
    edge, scale = style.font_size, 1.0
    while True:
        size = scale * style.font_size
        lines = [
            (line, colour)
            for text, colour in paragraphs
            for line in wrapped(text, width - 2 * edge, size)
        ]
        step = _LINE_HEIGHT * size / height
        if (len(lines) + 1) * step <= 1 / 2:  # the picture keeps at least half of the figure
            break
        if style.allowed(0.9 * size) == 0.9 * size or len(paragraphs) == 1:
            scale *= 0.9
        else:  # the medium allows no smaller type, so the explanations go first
            reasons = [each for each in paragraphs if each[1] == style.muted]
            paragraphs.remove((reasons or paragraphs)[-1])
    for number, (line, colour) in enumerate(reversed(lines)):
        figure.text(edge / width, (number + 0.6) * step, line, **style.text(scale, colour))
    view = OriginalView(figure, style, for_print=True)
    view.place(Bbox.from_extents(0, (len(lines) + 1) * step, 1, 1))
    view.draw(solved)
