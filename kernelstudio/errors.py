"""The error for input that the user must correct."""


class InputError(ValueError):
    """Input that cannot be used. The message is one plain line that names the cause."""
