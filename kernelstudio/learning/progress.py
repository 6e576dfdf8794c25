"""The callback through which slow work reports its progress, and is cancelled."""

from collections.abc import Callable, Collection, Iterator
from typing import TypeVar

Item = TypeVar("Item")

# Long work calls this every few milliseconds with the share done, or None if that is unknown.
# The callback stops the work by raising Cancelled.
Progress = Callable[[float | None], None]


class Cancelled(Exception):
    """Raised by a progress callback to stop work whose result is no longer wanted."""


def unwatched(share: float | None) -> None:
    """A progress callback that does nothing."""


def part_of(progress: Progress, number: int, count: int) -> Progress:
    """Returns a progress callback for one of `count` equal parts of the work, numbered from 0."""
    return lambda share: progress((number + (share or 0)) / count)


def counted(items: Collection[Item], progress: Progress) -> Iterator[Item]:
    """Yields each item in turn, and reports the progress about a hundred times."""
    step = len(items) // 100 + 1
    for number, item in enumerate(items):
        if number % step == 0:
            progress(number / len(items))
        yield item
