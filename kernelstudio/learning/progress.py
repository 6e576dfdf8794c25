"""How long work reports on itself and is stopped."""

from collections.abc import Callable, Collection, Iterator
from typing import TypeVar

Item = TypeVar("Item")

# Long work calls this every few milliseconds with the share done, or None if that is unknown.
# The callback stops the work by raising Cancelled.
Progress = Callable[[float | None], None]


class Cancelled(Exception):
    """The result is no longer wanted."""


def unwatched(share: float | None) -> None:
    """The progress callback of work that nobody watches."""


def part_of(progress: Progress, number: int, count: int) -> Progress:
    """For one of `count` equal parts of the work, numbered from 0."""
    return lambda share: progress((number + (share or 0)) / count)


def counted(items: Collection[Item], progress: Progress) -> Iterator[Item]:
    """Each item in turn, with about a hundred reports of the share that has gone by."""
    step = len(items) // 100 + 1
    for number, item in enumerate(items):
        if number % step == 0:
            progress(number / len(items))
        yield item
