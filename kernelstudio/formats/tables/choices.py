"""What a reader says when a file leaves something open."""

from typing import NamedTuple

from kernelstudio.errors import InputError
from kernelstudio.i18n import tr

LISTED = 8  # more names than this no longer fit in a one-line message
QUOTED = 40  # characters of a cell that a message repeats


class ChoiceNeeded(InputError):
    """The file can be read in several ways. `options` names the choices that would settle it."""

    def __init__(self, cause: str, *options: str) -> None:
        super().__init__(cause)
        self.options = options


class Note(NamedTuple):
    """Something left out or assumed in reading, and the option that overrides it, if any."""

    text: str
    option: str | None = None


def quoted(text: str) -> str:
    return tr("“{text}”").format(text=text if len(text) <= QUOTED else text[:QUOTED] + "…")


def listed(names: list[str]) -> str:
    return ", ".join(names[:LISTED] + ["…"] * (len(names) > LISTED))
