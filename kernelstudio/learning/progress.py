"""How long work reports on itself and is stopped."""

from collections.abc import Callable

# Long work calls this every few milliseconds with the share done, or None if that is unknown.
# The callback stops the work by raising Cancelled.
Progress = Callable[[float | None], None]


class Cancelled(Exception):
    """The result is no longer wanted."""


def unwatched(share: float | None) -> None:
    """The progress callback of work that nobody watches."""
