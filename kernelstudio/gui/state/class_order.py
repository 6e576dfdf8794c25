"""The order in which the window lists the classes."""

from kernelstudio.learning.data.dataset import SIGNS
from kernelstudio.study import Study


def listed_classes(study: Study) -> list[int]:
    """Returns the classes that new points can have, in the order of their number keys.

    With two classes, the positive class comes first.
    """
    names = study.dataset.class_names
    if study.settings.task.shown_classes(study.dataset) is None:
        return []
    order = list(range(len(names)))
    return [1, 0, *order[2:]] if len(names) == 2 or names[:2] == SIGNS else order
