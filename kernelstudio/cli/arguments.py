"""The command line's grammar, built from the options that each command takes."""

import argparse
import shlex
import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, NoReturn

from kernelstudio.cli.names import COMMANDS
from kernelstudio.commands.options import (
    ANIMATION,
    COLUMNS,
    EMBED_STUDY,
    FIGURE,
    FILE,
    FLAG,
    HELD_OUT,
    MODEL,
    NAME_ROWS,
    NUMBER,
    PRESET,
    READING,
    SEARCH,
    SWITCH,
    TEXT,
    Option,
)
from kernelstudio.errors import InputError
from kernelstudio.i18n import tr, tr_noop
from kernelstudio.learning.data.presets import PRESETS
from kernelstudio.numerals import exact
from kernelstudio.version import __version__

argparse._ = tr  # type: ignore[attr-defined]  # its own words are in our catalogue


class _Group(NamedTuple):
    """Options under one heading of the help."""

    title: str
    options: tuple[Option, ...]
    description: str = ""


class _Command(NamedTuple):
    summary: str
    usage: str
    options: tuple[Option, ...]  # its own
    groups: tuple[_Group, ...] = ()  # which it shares with other commands


# fmt: off
_JSON = Option("json", tr_noop("Print one JSON object."), FLAG)
_SOURCE_AND_MODEL = (
    _Group(tr_noop("Points from a file"), (
        Option("file", tr_noop("A data file, a study or an exported figure."), FILE, "FILE"),
        *COLUMNS, *READING,
    )),
    _Group(tr_noop("Points from a preset"), (
        Option("preset", tr_noop("One of {names}."), TEXT, "NAME", listed=tuple(PRESETS)),
        *PRESET,
    )),
    _Group(tr_noop("Model"), (
        *MODEL,
        Option("set", tr_noop("The value of a free name in a formula. The default is 1."),
               TEXT, "NAME=N", repeats=True),
    ), tr_noop(
        "For a data file, these are chosen to suit the data unless you give them: standardising "
        "and γ under the Gaussian or Laplacian kernel, a regression's C and ε, and ν."
    )),
)
_COMMANDS = {
    "solve": _Command(tr_noop("Solve, and print the result."), "[--json] [--predict FILE] ...", (
        _JSON,
        Option("predict", tr_noop("Give the model's answer for each row of this file."),
               FILE, "FILE"),
        Option("save", tr_noop("Save the study, to open it in the window."), FILE, "STUDY"),
        Option("libsvm_model", tr_noop("Write a model for LIBSVM's svm-predict."), FILE, "FILE"),
        Option("libsvm_data", tr_noop("Write the points as LIBSVM data."), FILE, "FILE"),
        *HELD_OUT,
    ), _SOURCE_AND_MODEL),
    "tune": _Command(tr_noop("Search a grid of C and γ for the best score."),
                     "[--test FILE | --folds K] [--vary NAME=N,N,…] ...", (
        _JSON, *SEARCH,
        Option("save", tr_noop("Save the study with the best settings. It remembers the search."),
               FILE, "STUDY"),
    ), _SOURCE_AND_MODEL),
    "report": _Command(tr_noop("Write a one-page report of the data, the model and its scores."),
                       "[--test FILE | --folds K] -o OUT.pdf", (
        *HELD_OUT, NAME_ROWS, EMBED_STUDY,
        Option("output", tr_noop("The PDF file to write."), FILE, "OUT"),
    ), _SOURCE_AND_MODEL),
    "export": _Command(tr_noop("Solve, and draw a figure."), "--view VIEW -o OUT", (
        *FIGURE,
        *ANIMATION,
        _JSON,
        EMBED_STUDY,
        Option("scenes", tr_noop(
            "Draw the study's scenes: as one grid, a page each, or a worksheet and its key."
        ), choices=("grid", "pages", "worksheet")),
        Option("output", tr_noop(
            "The figure to write: .png, .svg or .pdf. An animation is .gif, .pdf or .html."
        ), FILE, "OUT"),
    ), _SOURCE_AND_MODEL),
    "mercer": _Command(tr_noop("Test a kernel's Gram matrix on the points."), "[--json]",
                       (_JSON,), _SOURCE_AND_MODEL),
    "menu-entry": _Command(
        tr_noop("Add Kernel Studio to your menu of applications, and let it open study files."),
        "[--remove]", (Option("remove", tr_noop("Take it out again."), FLAG),),
    ),
}
# fmt: on


class _ArgumentParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(
            tr("{problem}. See {command} --help.").format(problem=message, command=self.prog)
        )


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def flags(keywords: Mapping[str, Any]) -> str:
    """The API's keywords as flags to paste into a shell. What is None or False is left out."""
    words, declared = [], {option.name for option in MODEL}
    for name, value in keywords.items():
        if name not in declared:  # a formula's free name
            words += ["--set", f"{name}={exact(value)}"]
        elif value is True:
            words.append(flag(name))
        elif value is not None and value is not False:
            words += [flag(name), value if isinstance(value, str) else exact(value)]
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def parse(words: Sequence[str]) -> tuple[str, dict[str, Any]]:
    """The command, and the checked value of each option that was given.

    Raises InputError for a bad command line, and SystemExit after --help or --version.
    """
    if words[0] in ("-h", "--help", "--version"):
        _grammar().parse_args(words[:1])
    if words[0] not in _COMMANDS:
        message = (
            tr("There is no command or file named {word}. The commands are: {commands}.")
            if len(words) == 1
            else tr("Begin with one of the commands {commands}, or give just one file to open.")
        )
        raise InputError(message.format(word=words[0], commands=", ".join(COMMANDS)))
    command = _COMMANDS[words[0]]
    options = [*command.options, *(each for group in command.groups for each in group.options)]
    parsed, given = _grammar().parse_args(_joined(words, options)), {}
    for option in options:
        if (value := getattr(parsed, option.name)) is not None:
            given[option.name] = (
                value if option.repeats else option.checked(value, flag(option.name))
            )
    return words[0], given


def free_names(assignments: Iterable[str]) -> dict[str, Any]:
    """The values of `--set NAME=N`, by name."""
    values = {}
    for text in assignments:
        name, _, value = text.partition("=")
        option = Option(name.strip(), "", NUMBER)
        values[option.name] = option.checked(NUMBER.from_text(value or text), f"--set {name}")
    return values


def _joined(words: Sequence[str], options: Iterable[Option]) -> list[str]:
    """Ties a value such as -1e-3 or -x1*x2 to its flag, or argparse would take it for a flag."""
    with_value = {flag(option.name) for option in options if option.kind not in (SWITCH, FLAG)}
    joined: list[str] = []
    for word in words:
        is_value = word.startswith("-") and not word.startswith("--") and word not in ("-o", "-h")
        if is_value and joined[-1] in with_value:
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def _grammar() -> argparse.ArgumentParser:
    parser = _ArgumentParser(
        prog="kernelstudio",
        usage="kernelstudio [FILE]\n       kernelstudio COMMAND ...",
        description=tr("Opens the window, with FILE in it. The commands need no display."),
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"Kernel Studio {__version__}")
    commands = parser.add_subparsers(required=True, prog="kernelstudio", metavar="COMMAND")
    for name, (summary, usage, options, groups) in _COMMANDS.items():
        added = commands.add_parser(
            name,
            help=tr(summary),
            description=tr(summary),
            usage="%(prog)s " + "(FILE | --preset NAME) [MODEL] " * bool(groups) + usage,
            allow_abbrev=False,
        )
        _add_options(added, options)
        for title, shared, description in groups:
            _add_options(
                added.add_argument_group(tr(title), tr(description) if description else None),
                shared,
            )
    return parser


def _add_options(parser: argparse._ActionsContainer, options: Iterable[Option]) -> None:
    for option in options:
        names, details = [flag(option.name)], dict[str, Any]()
        if option.kind is SWITCH:
            details["action"] = argparse.BooleanOptionalAction
        elif option.kind is FLAG:
            details |= {"action": "store_true", "default": None}
        else:
            details["action"] = "append" if option.repeats else "store"
            details["type"] = option.kind.from_text
            details["metavar"] = option.placeholder or "{" + ",".join(option.choices) + "}"
        if option.name == "file":
            names, details["nargs"] = [option.name], "?"
        elif option.name == "output":
            names, details["required"] = ["-o", *names], True
        parser.add_argument(*names, help=option.description.replace("%", "%%"), **details)
