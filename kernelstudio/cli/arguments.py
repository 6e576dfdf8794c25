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


_JSON = Option(
    "json", tr_noop("Print the result as one JSON object, for other programs to read."), FLAG
)
_SOURCE_AND_MODEL = (
    _Group(
        tr_noop("Points from a file"),
        (
            Option(
                "file",
                tr_noop(
                    "A data file (such as CSV or Excel), a saved study, or a figure with a study"
                    " inside."
                ),
                FILE,
                "FILE",
            ),
            *COLUMNS,
            *READING,
        ),
    ),
    _Group(
        tr_noop("Points from a preset (a built-in dataset)"),
        (
            Option(
                "preset",
                tr_noop("The dataset to use. Choose from: {names}."),
                TEXT,
                "NAME",
                listed=tuple(PRESETS),
            ),
            *PRESET,
        ),
    ),
    _Group(
        tr_noop("Model"),
        (
            *MODEL,
            Option(
                "set",
                tr_noop("Set a parameter of your own formula, as in a=2. The default value is 1."),
                TEXT,
                "NAME=N",
                repeats=True,
            ),
        ),
        tr_noop(
            "For a data file, some settings are chosen from the data unless you give them, so the"
            " defaults below may not apply. These are standardising and γ (for the Gaussian and"
            " Laplacian kernels), C and ε (for regression), and ν."
        ),
    ),
)
_COMMANDS = {
    "solve": _Command(
        tr_noop("Train a model, and print the result."),
        "[--json] [--predict FILE] ...",
        (
            _JSON,
            Option(
                "predict",
                tr_noop("Print the model's prediction for each row of this file."),
                FILE,
                "FILE",
            ),
            Option(
                "save",
                tr_noop(
                    "Save the data and settings as a study (.kstudio) that the window can open."
                ),
                FILE,
                "STUDY",
            ),
            Option(
                "libsvm_model",
                tr_noop("Save the model in a file that LIBSVM's svm-predict can read."),
                FILE,
                "FILE",
            ),
            Option(
                "libsvm_data", tr_noop("Save the points in LIBSVM's data format."), FILE, "FILE"
            ),
            *HELD_OUT,
        ),
        _SOURCE_AND_MODEL,
    ),
    "tune": _Command(
        tr_noop("Try many values of C and γ, and find the pair that predicts best."),
        "[--test FILE | --folds K] [--vary NAME=N,N,…] ...",
        (
            _JSON,
            *SEARCH,
            Option(
                "save",
                tr_noop(
                    "Save a study (.kstudio) with the best settings and a record of the search."
                ),
                FILE,
                "STUDY",
            ),
        ),
        _SOURCE_AND_MODEL,
    ),
    "report": _Command(
        tr_noop("Write a one-page PDF about the data, the model and how well it predicts."),
        "[--test FILE | --folds K] -o OUT.pdf",
        (
            *HELD_OUT,
            NAME_ROWS,
            EMBED_STUDY,
            Option("output", tr_noop("The PDF file to write."), FILE, "OUT"),
        ),
        _SOURCE_AND_MODEL,
    ),
    "export": _Command(
        tr_noop("Train a model, and save a figure or an animation of it."),
        "--view VIEW -o OUT",
        (
            *FIGURE,
            *ANIMATION,
            _JSON,
            EMBED_STUDY,
            Option(
                "scenes",
                tr_noop(
                    "Draw the scenes that are saved in the study: all in one grid, one on each"
                    " page, or as a worksheet with an answer key."
                ),
                choices=("grid", "pages", "worksheet"),
            ),
            Option(
                "output",
                tr_noop(
                    "The file to write. For a figure, use .png, .svg or .pdf. For an animation,"
                    " use .gif, .pdf or .html."
                ),
                FILE,
                "OUT",
            ),
        ),
        _SOURCE_AND_MODEL,
    ),
    "mercer": _Command(
        tr_noop("Test a kernel: is its Gram matrix symmetric and positive semi-definite?"),
        "[--json]",
        (_JSON,),
        _SOURCE_AND_MODEL,
    ),
    "menu-entry": _Command(
        tr_noop("Add Kernel Studio to your menu of applications, and let it open study files."),
        "[--remove]",
        (Option("remove", tr_noop("Remove Kernel Studio from the menu instead."), FLAG),),
    ),
}


class _ArgumentParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(
            tr("{problem}. See {command} --help.").format(problem=message, command=self.prog)
        )


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def flags(keywords: Mapping[str, Any]) -> str:
    """Writes the API's keywords as flags to paste into a shell. None and False are left out."""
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
    """Returns the command, and the checked value of each option that was given.

    Raises InputError for a bad command line, and SystemExit after --help or --version.
    """
    if words[0] in ("-h", "--help", "--version"):
        _grammar().parse_args(words[:1])
    if words[0] not in _COMMANDS:
        message = (
            tr("There is no command or file named {word}. The commands are: {commands}.")
            if len(words) == 1
            else tr(
                "Begin with a command, or give just one file to open. The commands are: {commands}."
            )
        )
        raise InputError(message.format(word=words[0], commands=", ".join(COMMANDS)))
    command = _COMMANDS[words[0]]
    options = [*command.options, *(each for group in command.groups for each in group.options)]
    (parsed, unknown), given = _grammar().parse_known_args(_joined(words, options)), {}
    if unknown:
        message = tr("The command does not understand “{words}”. See {command} --help.")
        raise InputError(
            message.format(words=" ".join(unknown), command=f"kernelstudio {words[0]}")
        )
    for option in options:
        if (value := getattr(parsed, option.name)) is not None:
            given[option.name] = (
                value if option.repeats else option.checked(value, flag(option.name))
            )
    return words[0], given


def free_names(assignments: Iterable[str]) -> dict[str, Any]:
    """Returns the values of `--set NAME=N`, by name."""
    values = {}
    for text in assignments:
        name, _, value = text.partition("=")
        option = Option(name.strip(), "", NUMBER)
        values[option.name] = option.checked(NUMBER.from_text(value or text), f"--set {name}")
    return values


def _joined(words: Sequence[str], options: Iterable[Option]) -> list[str]:
    """Joins a value such as -1e-3 or -x1*x2 to its flag, so that argparse does not read it as a
    flag.
    """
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
        description=tr(
            "Kernel Studio teaches kernels and support vector machines. Without a command, it"
            " opens its window, and opens FILE if you give one. The commands work without a"
            " window. To see the options of a command, add --help after it."
        ),
        allow_abbrev=False,
    )
    parser.add_argument(
        "--version",
        action="version",
        version=f"Kernel Studio {__version__}",
        help=tr("show the version and exit"),
    )
    commands = parser.add_subparsers(
        title=tr("commands"), required=True, prog="kernelstudio", metavar="COMMAND"
    )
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
