"""Says which condition of a task is not met, for a step that has no hint of its own for that."""

import math

from kernelstudio.i18n import tr, tr_noop
from kernelstudio.learning.settings import PARAMETERS
from kernelstudio.lessons.measures import Between, Condition, in_notation, written

# The measures whose value, and the value that the task needs, help the learner.
QUANTITIES = {
    "points": tr_noop("the number of points"),
    "edited": tr_noop("the number of points that you changed"),
    "selected": tr_noop("the number of selected points"),
    "turned": tr_noop("the angle that you turned the view by"),
    "margin": tr_noop("the margin"),
    "updates": tr_noop("the number of updates"),
    "mistakes": tr_noop("the number of misclassified points"),
    "support_vectors": tr_noop("the number of support vectors"),
    "outliers": tr_noop("the number of outliers"),
    "rmse": tr_noop("the RMS error"),
    "machines": tr_noop("the number of binary classifiers"),
    "test_points": tr_noop("the number of test points"),
    "test_correct": tr_noop("the number of correctly classified test points"),
    **{name: parameter.label for name, parameter in PARAMETERS.items()},
}
# For the other measures, the needed value would mean nothing, or would give away the answer.
SUBJECTS = {
    "selected_point": tr_noop("the selected point"),
    "component": tr_noop("the component"),
    "model": tr_noop("the model"),
    "space": tr_noop("the kernel or lift"),
    "status": tr_noop("the result in the status line"),
    "pair_chosen": tr_noop("the pair of classes"),
    **dict.fromkeys(("w1", "w2", "b"), tr_noop("the position of the boundary")),
    **dict.fromkeys(("azimuth", "elevation", "lifted_as"), tr_noop("the view of the lifted space")),
    **dict.fromkeys(("standardise", "multiclass"), tr_noop("the choice of options")),
    **dict.fromkeys(("line_separates", "space_separates"), tr_noop("the separability")),
}


def miss_in_words(condition: Condition, value: float | None) -> str:
    """`value` is the present value of the condition's measure, if that is a number."""
    measure = condition.measure
    if measure in SUBJECTS:
        words = tr("Not yet: {name} is not what the task asks for.")
        return words.format(name=tr(SUBJECTS[measure]))
    assert isinstance(condition, Between)
    if value is None:
        words = tr("Not yet: {name} has no value with these points and settings.")
    elif condition.low == condition.high:
        words = tr("Not yet: {name} is {value}, and the task needs {low}.")
    elif math.isinf(condition.high):
        words = tr("Not yet: {name} is {value}, and the task needs at least {low}.")
    elif math.isinf(condition.low):
        words = tr("Not yet: {name} is {value}, and the task needs at most {high}.")
    else:
        words = tr("Not yet: {name} is {value}, and the task needs a value from {low} to {high}.")
    numbers = {"value": value, "low": condition.low, "high": condition.high}
    shown = {key: written(in_notation(measure, number)) for key, number in numbers.items()}
    return words.format(name=tr(QUANTITIES[measure]), **shown)
