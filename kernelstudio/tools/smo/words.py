"""One step of SMO, written out as in the books, and how its run ends."""

import math

from kernelstudio.explain.notation import ROUNDING, number, signed, subscript
from kernelstudio.i18n import sentences, tr
from kernelstudio.learning.arrays import Indices
from kernelstudio.notation import notated
from kernelstudio.numerals import MINUS, short
from kernelstudio.tools.smo.maths import STOPPING_VIOLATION, Ending, SmoRun


def _term(value: float, noise: float = 0.0) -> str:
    text = "∞" if math.isinf(value) else number(value, noise)
    return f"({text})" if text.startswith(MINUS) else text


def state(run: SmoRun, position: int) -> str:
    if position > len(run.steps) and run.optimum:
        return tr("The exact answer: dual {dual}").format(dual=number(run.optimum.dual))
    is_exact = position == len(run.steps) and run.ending is Ending.EXACT
    words = (
        tr("After step {step:,}: dual {dual}, KKT violation {violation}")
        if position
        else tr("At the start every λ is 0: dual {dual}, KKT violation {violation}")
    )
    return words.format(
        step=position,
        dual=number(float(run.duals[position])),
        violation="0" if is_exact else number(float(run.violations[position])),
    )


def working(run: SmoRun, position: int, rows: Indices) -> str:
    """The step that comes next. `rows` are the points' places in the study."""
    if position >= len(run.steps):
        return _ending(run, position)
    step, dataset = run.steps[position], run.solution.dataset
    pair = list(step.pair)
    (first, second), (y1, y2) = rows[pair].tolist(), dataset.labels[pair].tolist()
    i, j = subscript(first), subscript(second)
    (old1, old2), (new1, new2), (error1, error2) = step.before, step.after, step.errors
    (k11, k12), (_, k22) = run.solution.kernel(dataset.points[pair], dataset.points[pair]).tolist()
    noise = ROUNDING * max(abs(k11), abs(k22))
    terms = f"{number(k11, noise)} + {_term(k22, noise)} − 2·{_factor(k12, noise)}"
    choice = tr("Working pair: points {first} and {second}").format(
        first=first + 1, second=second + 1
    )
    segment = f"[L, H] = [{number(step.low)}, {_term(step.high)}]"
    if step.unclipped is None:
        move = tr("η ≤ 0, so the dual is highest at an end of the segment.")
        verdict = tr("The better end of {segment}: {result}")
    else:
        move = notated(
            f"λ{j} + y{j}(E{i} − E{j})/η = {number(old2)} {signed(-y2)[0]} "
            f"{_factor(error2 - error1)}/{_factor(step.eta)} = "
            f"{number(step.unclipped, ROUNDING * old2)}"
        )
        verdict = (
            tr("Clipped to {segment}: {result}")
            if step.is_clipped
            else tr("Within {segment}: {result}")
        )
    lines = (
        f"{choice} (y{i} = {signed(y1)}, y{j} = {signed(y2)})",
        f"E = f(x) − y:   E{i} = {number(error1)},   E{j} = {number(error2)}",
        f"η = κ(x{i}, x{i}) + κ(x{j}, x{j}) − 2κ(x{i}, x{j})",
        f"    = {terms} = {number(step.eta)}",
        move,
        verdict.format(segment=segment, result=notated(f"λ{j} ← {number(new2)}")),
        tr("To keep Σλy = 0: {result}").format(
            result=notated(
                f"λ{i} ← {number(old1)} {signed(y1 * y2)[0]} "
                f"({number(old2)} − {number(new2)}) = {number(new1)}"
            )
        ),
    )
    return "\n".join(lines)


def _factor(value: float, noise: float = 0.0) -> str:
    text = number(value, noise)
    return f"({text})" if "/" in text or MINUS in text else text


def _ending(run: SmoRun, position: int) -> str:
    if position > len(run.steps):
        return tr(
            "This last step is not SMO's. It is the solver's answer, which SMO was approaching. "
            "Every point meets its KKT condition."
        )
    stop = {
        Ending.EXACT: tr("Every point meets its KKT condition, so no pair can raise the dual."),
        Ending.NEAR: tr("SMO stops here, as the violation is at most {tolerance}."),
        Ending.UNFINISHED: tr("No more steps are followed, though the violation remains."),
        Ending.UNBOUNDED: tr("The next pair's segment has no end, and the dual rises along it."),
    }[run.ending].format(tolerance=short(STOPPING_VIOLATION))
    fit = run.solution.svm
    if fit is None or run.ending is Ending.UNBOUNDED:
        outlook = tr("The dual has no maximum here. A soft margin would bound every λ by C.")
    elif fit.is_indefinite:
        outlook = tr(
            "The kernel is indefinite, so there may be several local optima. The solver's has "
            "dual {dual}."
        ).format(dual=number(fit.dual))
    elif run.ending is Ending.EXACT:
        outlook = tr("This is the exact answer.")
    else:
        outlook = tr("It has only approached the exact answer. One more step goes there.")
    return sentences(stop, outlook)
