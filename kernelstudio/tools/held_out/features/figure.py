"""The bars that show which features matter, by shuffling or by a linear model's weights."""

import numpy as np

from kernelstudio.explain.diagnoses import named_pair
from kernelstudio.i18n import tr
from kernelstudio.learning.analysis.importance import Importances
from kernelstudio.learning.arrays import Floats
from kernelstudio.numerals import MINUS, short
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.tools.held_out.charts import Bar, Bars


def named_weights(solved: SolvedStudy) -> dict[str, float]:
    """Returns the weights w by the names of the inputs, or nothing unless the model is linear.

    If there are several binary classifiers, they are the weights of the chosen one.
    """
    trained, fit = solved.trained, solved.fit
    if trained is None or fit is None or fit.w is None or not fit.kernel.is_linear:
        return {}
    return dict(zip(trained.preparation.input_names, fit.w.tolist(), strict=True))


def weight_bars(solved: SolvedStudy) -> Bars:
    """Returns a bar for each weight, coloured as the class that a higher input favours."""
    trained, machine = solved.trained, solved.machine
    assert trained and machine
    has_classes = trained.settings.task.needs_classes
    weights = sorted(named_weights(solved).items(), key=lambda each: -abs(each[1]))
    bars = (Bar(n, w, short(w), machine.pair[w > 0] if has_classes else None) for n, w in weights)
    units = (
        tr("The features are standardised, so their weights can be compared.")
        if trained.scaler
        else tr("The size of a weight depends on its feature's units.")
    )
    title, axis = tr("The weights w"), ""
    if has_classes:
        name = machine.solution.dataset.class_name(1)
        axis = tr("A positive weight favours {name}.").format(name=name)
    if len(trained.machines) > 1:
        title = f"{named_pair(machine.solution)} w"
    return Bars((title, units), axis, tuple(bars))


def shuffling_bars(measured: Importances) -> Bars:
    found, means = measured.found, measured.means
    order = np.argsort(-means, kind="stable")
    texts = _harm_texts(measured, means)
    bars = tuple(Bar(measured.names[at], float(means[at]), texts[at]) for at in order)
    words = (
        tr("One feature at a time is shuffled among the {n:,} test points.")
        if found.folds is None
        else tr("One feature at a time is shuffled during cross-validation.")
    )
    heading = tr("Feature importance"), words.format(n=len(found.rows))
    axis = (
        tr("increase in RMS error")
        if found.task.has_target
        else tr("drop in accuracy (percentage points)")
    )
    return Bars(heading, axis, bars)


def _harm_texts(measured: Importances, values: Floats) -> list[str]:
    if measured.found.task.has_target:
        return [*map(short, values)]
    return [f"{100 * value:z.1f}".replace("-", MINUS) for value in values]
