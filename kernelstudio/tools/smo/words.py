"""Writes out one step of SMO as textbooks do, and says how the run ends."""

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
        return tr("At the exact solution, the dual objective is {dual}.").format(
            dual=number(run.optimum.dual)
        )
    is_exact = position == len(run.steps) and run.ending is Ending.EXACT
    words = (
        tr(
            "After step {step:,}, the dual objective is {dual} and the KKT violation is"
            " {violation}."
        )
        if position
        else tr(
            "At the start, every λ is 0. The dual objective is {dual} and the KKT violation is"
            " {violation}."
        )
    )
    return words.format(
        step=position,
        dual=number(float(run.duals[position])),
        violation="0" if is_exact else number(float(run.violations[position])),
    )


def working(run: SmoRun, position: int, rows: Indices) -> str:
    """Returns the next step's calculation as text. `rows` are the points' rows in the study."""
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
    choice = tr("Next are points i = {first} and j = {second}").format(
        first=first + 1, second=second + 1
    )
    segment = f"[L, H] = [{number(step.low)}, {_term(step.high)}]"
    if step.unclipped is None:
        move = tr("η ≤ 0, so the dual objective is highest at L or at H.")
        verdict = tr("The better end of {segment}: {result}")
    else:
        formula = notated(
            f"λ{j} + y{j}(E{i} − E{j})/η\n    = {number(old2)} {signed(-y2)[0]} "
            f"{_factor(error2 - error1)}/{_factor(step.eta)} = "
            f"{number(step.unclipped, ROUNDING * old2)}"
        )
        move = tr("Best value before clipping: {formula}").format(formula=formula)
        verdict = (
            tr("Clipped to the allowed range {segment}: {result}")
            if step.is_clipped
            else tr("Inside the allowed range {segment}: {result}")
        )
    lines = (
        f"{choice} (y{i} = {signed(y1)}, y{j} = {signed(y2)})",
        tr("Errors {formula}").format(
            formula=f"E = f(x) − y:  E{i} = {number(error1)},  E{j} = {number(error2)}"
        ),
        tr("Curvature {formula}").format(formula="η = κ(xᵢ, xᵢ) + κ(xⱼ, xⱼ) − 2κ(xᵢ, xⱼ)"),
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
            "This is the exact solution, which SMO was approaching. It comes from the app's main"
            " solver, and is not a step of SMO. Every point meets its KKT condition."
        )
    stop = {
        Ending.EXACT: tr(
            "Every point meets its KKT condition, so no step can raise the dual objective."
        ),
        Ending.NEAR: tr("SMO stops here, because the KKT violation is at most {tolerance}."),
        Ending.UNFINISHED: tr("SMO has not finished, but this tool shows no more steps."),
        Ending.UNBOUNDED: tr(
            "The next two multipliers can grow without limit, and the dual objective grows"
            " with them."
        ),
    }[run.ending].format(tolerance=short(STOPPING_VIOLATION))
    fit = run.solution.svm
    if fit is None or run.ending is Ending.UNBOUNDED:
        outlook = tr(
            "The dual problem has no maximum here. With a soft margin, no λ could be larger than C."
        )
    elif fit.is_indefinite:
        outlook = tr(
            "This is not a valid kernel, so the problem may have several local maxima. The app's"
            " main solver found a maximum with dual objective {dual}."
        ).format(dual=number(fit.dual))
    elif run.ending is Ending.EXACT:
        outlook = tr("This is the exact solution.")
    else:
        outlook = tr(
            "SMO has not reached the exact solution. Step forward once more to see that solution."
        )
    return sentences(stop, outlook)
