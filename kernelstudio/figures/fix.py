"""Something to try, which the window offers as a button."""

from typing import NamedTuple

from kernelstudio.study import Study


class Fix(NamedTuple):
    label: str  # on the button, and in the undo history
    study: Study  # with its limits set to None, if the view should fit the points afresh
