"""How long work reports on itself and is stopped."""

from collections.abc import Callable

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
