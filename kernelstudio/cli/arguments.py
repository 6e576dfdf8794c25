"""The command line's grammar. The flags for parameters follow from their declarations."""

import argparse
import csv
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NoReturn, get_args

from kernelstudio.cli.names import COMMANDS
from kernelstudio.commands.overrides import BANDWIDTH, KERNEL_NAMES, LIFT_NAMES, SCALE
from kernelstudio.display import LAYERS
from kernelstudio.errors import InputError
from kernelstudio.i18n import sentences, tr
from kernelstudio.learning.data.presets import PRESETS
from kernelstudio.learning.kernels.kernels import GAMMA
from kernelstudio.learning.models.catalogue import MODELS
from kernelstudio.learning.parameters import Parameter
from kernelstudio.learning.settings import PARAMETERS, Multiclass
from kernelstudio.numerals import exact, typed_number
from kernelstudio.study import VIEW_NAMES
from kernelstudio.version import __version__

PRESET_PARAMETERS = {p.name: p for preset in PRESETS.values() for p in preset.parameters}
_SWITCHES = (
    *("-h", "--help", "--version", "--json", "--remove"),
    *("--no-label", "--standardise", "--no-standardise"),
)

argparse._ = tr  # type: ignore[attr-defined]  # its own words are in our catalogue


class _ArgumentParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(
            tr("{problem}. See {command} --help.").format(problem=message, command=self.prog)
        )


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def given(arguments: argparse.Namespace, names: Iterable[str]) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(arguments, name)) is not None}


def parse(words: Sequence[str]) -> argparse.Namespace:
    """Raises InputError for a bad command line, and SystemExit after --help or --version."""
    if words[0] not in (*COMMANDS, *_SWITCHES):
        message = (
            tr("There is no command or file named {word}. The commands are: {commands}.")
            if len(words) == 1
            else tr("Begin with one of the commands {commands}, or give just one file to open.")
        )
        raise InputError(message.format(word=words[0], commands=", ".join(COMMANDS)))
    return _grammar().parse_args(_joined(words))


def _joined(words: Sequence[str]) -> list[str]:
    """Ties a value such as -1e-3 or -x1*x2 to its flag, or argparse would take it for one."""
    joined: list[str] = []
    for word in words:
        last = joined[-1] if joined else ""
        awaits_value = last.startswith("--") and "=" not in last and last not in ("--", *_SWITCHES)
        if (
            awaits_value
            and word.startswith("-")
            and not word.startswith("--")
            and word not in ("-o", "-h")
        ):
            joined[-1] = f"{last}={word}"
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
    commands = parser.add_subparsers(
        dest="command", required=True, prog="kernelstudio", metavar="COMMAND"
    )

    def command(name: str, summary: str, rest: str) -> argparse.ArgumentParser:
        usage = f"%(prog)s (FILE | --preset NAME) [MODEL] {rest}"
        added = commands.add_parser(
            name, help=summary, description=summary, usage=usage, allow_abbrev=False
        )
        _add_source(added)
        _add_model(added)
        return added

    as_json = tr("Print one JSON object.")
    solve = command("solve", tr("Solve, and print the result."), "[--json] [--predict FILE] ...")
    solve.add_argument("--json", action="store_true", help=as_json)
    for name, shown, purpose in (
        ("--predict", "FILE", tr("Give the model's answer for each row of this file.")),
        ("--save", "STUDY", tr("Save the study, to open it in the window.")),
        ("--libsvm-model", "FILE", tr("Write a model for LIBSVM's svm-predict.")),
        ("--libsvm-data", "FILE", tr("Write the points as LIBSVM data.")),
    ):
        solve.add_argument(name, type=Path, metavar=shown, help=purpose)
    held_out = solve.add_mutually_exclusive_group()
    held_out.add_argument(
        "--test", type=Path, metavar="FILE", help=tr("Score the model on the rows of this file.")
    )
    held_out.add_argument(
        "--folds", type=_whole, metavar="K", help=tr("Score the model by K-fold cross-validation.")
    )

    tune = command("tune", tr("Cross-validate a grid of C and γ."), "[--folds K] [--json]")
    tune.add_argument("--json", action="store_true", help=as_json)
    tune.add_argument(
        "--folds", type=_whole, metavar="K", help=tr("How many folds. The default is 5.")
    )

    export = command("export", tr("Solve, and draw a figure."), "--view VIEW -o OUT")
    export.add_argument("--view", choices=(*VIEW_NAMES, "all"), help=tr("Which view to draw."))
    export.add_argument(
        "--lifted-as",
        choices=("surface", "features"),
        help=tr("Show the decision surface or the feature space in the lifted view."),
    )
    for name, purpose in (
        ("--show", tr("Add layers, from: {names}.").format(names=", ".join(LAYERS))),
        ("--hide", tr("Leave out layers, or with “answer” all that comes from the solution.")),
    ):
        export.add_argument(name, action="append", metavar="LAYER,…", help=purpose)
    export.add_argument(
        "--vary",
        action="append",
        metavar="NAME=VALUE,…",
        help=tr("Draw a panel for each kernel, model or value of a parameter. Once or twice."),
    )
    export.add_argument("--size", help=tr("slide, one-column, two-columns, or WxH in cm."))
    export.add_argument("--title", metavar="TEXT", help=tr("A title above the figure."))
    export.add_argument(
        "--scenes",
        choices=("grid", "pages", "worksheet"),
        help=tr("Draw the study's scenes: as one grid, a page each, or a worksheet and its key."),
    )
    export.add_argument(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="OUT",
        help=tr("The figure to write: .png, .svg or .pdf."),
    )

    mercer = command("mercer", tr("Test a kernel's Gram matrix on the points."), "[--json]")
    mercer.add_argument("--json", action="store_true", help=as_json)

    purpose = tr("Add Kernel Studio to your menu of applications, and let it open study files.")
    entry = commands.add_parser("menu-entry", help=purpose, description=purpose, allow_abbrev=False)
    entry.add_argument("--remove", action="store_true", help=tr("Take it out again."))
    return parser


def _add_source(parser: argparse.ArgumentParser) -> None:
    files = parser.add_argument_group(tr("Points from a file"))
    files.add_argument(
        "file",
        nargs="?",
        type=Path,
        metavar="FILE",
        help=tr("A data file, a study or an exported figure."),
    )
    files.add_argument(
        "--features",
        type=_names,
        metavar="COL,COL,…",
        help=tr("The features. The default is every column of numbers."),
    )
    for name, shown, purpose in (
        ("--x", "COL", tr("The first coordinate: a column's name, or its number from 1.")),
        ("--y", "COL", tr("The second coordinate.")),
        ("--label", "COL", tr("The column that holds the classes.")),
        ("--target", "COL", tr("The column of values that a regression predicts.")),
        ("--id", "COL", tr("The column that names the rows.")),
        ("--weight", "COL", tr("The column that holds each row's weight.")),
        ("--positive", "VALUE", tr("The positive class. Alone, it stands against the rest.")),
        ("--negative", "VALUE", tr("The negative class.")),
        ("--encoding", "NAME", tr("A text file's encoding, such as utf-8, gbk or cp1251.")),
        ("--sheet", "NAME", tr("A workbook's sheet, by name or number.")),
    ):
        files.add_argument(name, metavar=shown, help=purpose)
    files.add_argument(
        "--no-label",
        action="store_true",
        default=None,
        help=tr("The rows have neither a class nor a value to predict."),
    )
    files.add_argument(
        "--decimal",
        choices=("point", "comma"),
        help=tr("The decimal mark, for numbers such as 1,234 that read both ways."),
    )

    presets = parser.add_argument_group(tr("Points from a preset"))
    presets.add_argument("--preset", metavar="NAME", help=", ".join(PRESETS))
    for parameter in PRESET_PARAMETERS.values():  # each preset has its own defaults
        _add_parameter(presets, parameter, tr(parameter.effect))


def _add_model(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("MODEL")
    group.add_argument(
        "--model",
        choices=MODELS,
        help=sentences(
            tr("The default is soft, or hard for a lift without --C."),
            tr("With --target it is svr, and with --no-label one-class."),
        ),
    )
    kernels = tr("One of {names}. The default is gaussian.").format(names=", ".join(KERNEL_NAMES))
    lifts = tr("A formula in x1 and x2, or one of {names}.").format(names=", ".join(LIFT_NAMES))
    space = group.add_mutually_exclusive_group()
    space.add_argument("--kernel", metavar="NAME", help=kernels)
    space.add_argument("--lift", metavar="LIFT", help=lifts)
    space.add_argument(
        "--kernel-formula", metavar="FORMULA", help=tr("A kernel in x1, x2, z1 and z2.")
    )
    for parameter in PARAMETERS.values():
        default = tr("The default is {value}.").format(value=exact(parameter.default))
        _add_parameter(group, parameter, sentences(tr(parameter.effect), default))
    _add_parameter(group, BANDWIDTH, tr(BANDWIDTH.effect))
    group.add_argument(
        "--set",
        type=_assignment,
        action="append",
        metavar="NAME=N",
        help=tr("The value of a free name in a formula. The default is 1."),
    )
    group.add_argument(
        "--standardise",
        action=argparse.BooleanOptionalAction,
        help=tr("Scale each feature to mean 0 and standard deviation 1 inside the model."),
    )
    group.add_argument(
        "--class-weight",
        metavar="balanced|NAME=W,…",
        help=tr("Multiply C by a weight for each class."),
    )
    group.add_argument(
        "--multiclass",
        choices=get_args(Multiclass),
        help=tr("How more than two classes are told apart. The default is one-vs-one."),
    )


def _add_parameter(group: argparse._ArgumentGroup, parameter: Parameter, purpose: str) -> None:
    group.add_argument(
        flag(parameter.name),
        dest=parameter.name,
        type=_gamma if parameter is GAMMA else _number,
        metavar=f"N|{SCALE}" if parameter is GAMMA else "N",
        help=purpose.replace("%", "%%"),
    )


def _names(text: str) -> list[str]:
    """A name with a comma of its own goes within double quotes, as in CSV."""
    cells = next(csv.reader([" ".join(text.split())], skipinitialspace=True), [])
    return [name for name in map(str.strip, cells) if name]


def _gamma(text: str) -> float | str:
    return SCALE if text.lower() == SCALE else _number(text)


def _whole(text: str) -> int:
    if not (value := _number(text)).is_integer():
        raise argparse.ArgumentTypeError(tr("“{text}” is not a whole number").format(text=text))
    return int(value)


def _assignment(text: str) -> tuple[str, float]:
    name, _, value = text.partition("=")
    return name.strip(), _number(value or text)


def _number(text: str) -> float:
    if (value := typed_number(text)) is None:
        raise argparse.ArgumentTypeError(tr("“{text}” is not a number").format(text=text))
    return value
