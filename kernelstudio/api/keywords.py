"""The declared options as a function's keywords: their signature, help, checks and errors."""

import inspect
import textwrap
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from kernelstudio.commands.options import FLAG, Option
from kernelstudio.errors import InputError
from kernelstudio.formats.tables.choices import ChoiceNeeded
from kernelstudio.i18n import sentences, tr

Function = TypeVar("Function", bound=Callable[..., Any])


def takes(*options: Option) -> Callable[[Function], Function]:
    """Lists the options in the signature and the docstring of a function that takes `**keywords`,
    so that `help` and a notebook's completion show them."""

    def described(function: Function) -> Function:
        signature = inspect.signature(function)
        *own, others = signature.parameters.values()
        added = [
            inspect.Parameter(
                option.name,
                inspect.Parameter.KEYWORD_ONLY,
                default=False if option.kind is FLAG else None,
            )
            for option in options
            if option.name not in signature.parameters
        ]
        vars(function)["__signature__"] = signature.replace(parameters=[*own, *added, others])
        lines = [inspect.cleandoc(function.__doc__ or ""), "", "Other Parameters", "-" * 16]
        for option in options:
            lines.append(option.name + f" : {{{', '.join(option.choices)}}}" * bool(option.choices))
            lines.append(textwrap.indent(textwrap.fill(option.description, 90), "    "))
        function.__doc__ = "\n".join(lines)
        return function

    return described


def checked(options: Sequence[Option], keywords: Mapping[str, Any]) -> dict[str, Any]:
    """The keywords that are not None. Raises InputError for a wrong name or a wrong value."""
    declared, given = {option.name: option for option in options}, {}
    for name, value in keywords.items():
        if name not in declared:
            message = tr("There is no keyword named {name}. Choose from: {names}.")
            raise InputError(message.format(name=name, names=", ".join(declared)))
        if value is not None:
            given[name] = declared[name].checked(value, name)
    return given


@contextmanager
def naming_keywords(lacking: Sequence[str] = ()) -> Iterator[None]:
    """Adds the keywords that would settle an error, but for those that the caller is `lacking`."""
    try:
        yield
    except ChoiceNeeded as error:
        options = ", ".join(f"{option}=" for option in error.options if option not in lacking)
        advice = tr("Choose with {flags}.").format(flags=options)
        raise InputError(sentences(str(error), advice)) from None


def warn(notes: Iterable[str]) -> None:
    """For a public function, so that each warning points at the user's own line."""
    for note in notes:
        warnings.warn(note, stacklevel=3)
