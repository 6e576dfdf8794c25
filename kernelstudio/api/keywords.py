"""Turns the declared options into a function's keywords, with their help, checks and errors."""

import inspect
import textwrap
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from kernelstudio.commands.advice import with_advice
from kernelstudio.commands.options import FLAG, Option
from kernelstudio.errors import InputError
from kernelstudio.formats.tables.choices import ChoiceNeeded
from kernelstudio.i18n import tr

Function = TypeVar("Function", bound=Callable[..., Any])


def takes(*options: Option) -> Callable[[Function], Function]:
    """Adds the options to the signature and the docstring of a function that takes `**keywords`.

    Then `help` and a notebook's completion show them.
    """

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
        start, *examples = inspect.cleandoc(function.__doc__ or "").partition("\n\nExamples\n")
        lines = [start, "", "Other Parameters", "-" * 16]
        for option in options:
            lines.append(option.name + f" : {{{', '.join(option.choices)}}}" * bool(option.choices))
            lines.append(textwrap.indent(textwrap.fill(option.description, 90), "    "))
        function.__doc__ = "\n".join(lines) + "".join(examples)
        return function

    return described


def checked(options: Sequence[Option], keywords: Mapping[str, Any]) -> dict[str, Any]:
    """Returns the keywords that are not None. Raises InputError for a wrong name or value."""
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
    """Adds advice on which keywords to use to a ChoiceNeeded error.

    `lacking` lists the keywords that the caller does not have.
    """
    try:
        yield
    except ChoiceNeeded as error:
        options = (option for option in error.options if option not in lacking)
        raise InputError(with_advice(str(error), options, "{}=".format)) from None


def warn(notes: Iterable[str]) -> None:
    """Issues each note as a warning at the user's own line. Call it directly from a public
    function.
    """
    for note in notes:
        warnings.warn(note, stacklevel=3)
