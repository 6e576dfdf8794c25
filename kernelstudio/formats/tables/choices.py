"""The notes and questions that a reader gives when a file can be read in several ways."""

from typing import NamedTuple

from kernelstudio.errors import InputError
from kernelstudio.i18n import tr

LISTED = 8  # more names than this no longer fit in a one-line message
QUOTED = 40  # characters of a cell that a message repeats


class ChoiceNeeded(InputError):
    """An error for a file that can be read in several ways. `options` name the choices to make."""

    def __init__(self, cause: str, *options: str) -> None:
        super().__init__(cause)
        self.options = options


class Note(NamedTuple):
    """A note on something that a reader left out or assumed, with any option that changes it."""

    text: str
    option: str | None = None


def quoted(text: str) -> str:
    return tr("“{text}”").format(text=text if len(text) <= QUOTED else text[:QUOTED] + "…")


def listed(names: list[str]) -> str:
    return tr(", ").join(names[:LISTED] + ["…"] * (len(names) > LISTED))
