"""Every option of the command line and the Python API, each declared once.

An option's flag, its keyword, its help and the check of its value all follow from its declaration.
A parameter of a model, a kernel or a preset is an option without a line here, and so is a field
of `Settings` that has a `help`.
"""

import csv
import os
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from numbers import Integral, Real
from pathlib import Path
from typing import Any, NamedTuple, get_args

import numpy as np

from kernelstudio.display import LAYERS
from kernelstudio.errors import InputError
from kernelstudio.formats.tables.columns import Missing
from kernelstudio.formats.tables.dates import DateOrder
from kernelstudio.i18n import sentences, tr, tr_noop
from kernelstudio.learning.data.presets import PRESETS
from kernelstudio.learning.kernels.kernels import BANDWIDTH, GAMMA
from kernelstudio.learning.models.catalogue import MODELS
from kernelstudio.learning.parameters import Parameter
from kernelstudio.learning.settings import PARAMETERS, SPACES, Settings
from kernelstudio.numerals import exact, typed_number
from kernelstudio.study import VIEW_NAMES, LiftedAs

_NAMED = {name: kind for name, kind in SPACES.items() if not kind.is_typed}
LIFT_NAMES = tuple(name for name, kind in _NAMED.items() if kind.is_lift)
KERNEL_NAMES = tuple(name for name in _NAMED if name not in LIFT_NAMES)

SCALE = "scale"  # in place of a number for γ


def number(value: object) -> str | float:
    """The number that `value` is or spells. Anything else comes back as text, for a check."""
    found = float(value) if isinstance(value, Real) else typed_number(str(value))
    return str(value) if found is None else found


def _whole(text: str) -> str | float:
    value = number(text)
    return int(value) if isinstance(value, float) and value.is_integer() else text


def column_names(text: str) -> list[str]:
    """Splits a list at its commas. A name with a comma goes within double quotes, as in CSV."""
    cells = next(csv.reader([" ".join(text.split())], skipinitialspace=True), [])
    return [name for name in map(str.strip, cells) if name]


def listed(text: str) -> list[str]:
    return re.findall(r"[^\s,;，；、]+", text)


def varied(vary: Any) -> list[tuple[str, list[str | float]]]:
    """Each name with its values, from "C=0.1,1,10", from several such texts, or from a dict."""
    if isinstance(vary, Mapping):
        pairs = list(vary.items())
    else:
        texts = list(vary) if isinstance(vary, Iterable) and not isinstance(vary, str) else [vary]
        if not all(isinstance(text, str) and "=" in text for text in texts):
            raise InputError(tr("Say what varies, and its values, as in C=0.1,1,10."))
        pairs = [text.partition("=")[::2] for text in texts]

    def each_of(values: Any) -> list[str | float]:
        is_text = isinstance(values, str) or not isinstance(values, Iterable)
        return [*(listed(str(values)) if is_text else values)]

    return [(str(name).strip(), each_of(values)) for name, values in pairs]


@dataclass(frozen=True, eq=False)
class Kind:
    """What an option's value may be."""

    types: tuple[type, ...]
    refusal: str
    from_text: Callable[[str], Any] = str  # for a word of the command line


# A switch is turned on by --name and off by --no-name. A flag is off unless it is given.
SWITCH = Kind((int, np.bool_), tr_noop("{name} must be True or False, not {value}."))
FLAG = Kind(SWITCH.types, SWITCH.refusal)
TEXT = Kind((str,), tr_noop("{name} must be given as text, not {value}."))
NUMBER = Kind((Real,), tr_noop("{name} must be a number, not {value}."), number)
WHOLE = Kind((Integral,), tr_noop("{name} must be a whole number, not {value}."), _whole)
NAME = Kind((str, Integral), tr_noop("{name} must be a name or a number, not {value}."))
NAMES = Kind((Iterable,), tr_noop("{name} must be a list, not {value}."), column_names)
ANYTHING = Kind((object,), "")  # the code that uses the value takes several forms, and checks it
FILE = Kind((str, os.PathLike), tr_noop("{name} must be the name of a file, not {value}."), Path)


class Option(NamedTuple):
    name: str  # the keyword. The flag has hyphens for its underscores
    help: str  # in which {names} stands for `listed`
    kind: Kind = TEXT
    placeholder: str = ""  # what stands for the value in the command line's help
    choices: Collection[str] = ()  # all that the value may be, if there are only a few
    listed: Sequence[str] = ()
    repeats: bool = False  # whether the flag may be given several times
    default: float | None = None  # to mention in the help

    @property
    def description(self) -> str:
        text = tr(self.help).format(names=", ".join(self.listed))
        if self.default is None:
            return text
        return sentences(text, tr("The default is {value}.").format(value=exact(self.default)))

    def checked(self, value: Any, name: str) -> Any:
        """Raises InputError, which calls the option `name`, if the value is not of its kind."""
        if self.name == GAMMA.name and isinstance(value, str) and value.lower() == SCALE:
            return SCALE
        if not isinstance(value, self.kind.types):
            raise InputError(tr(self.kind.refusal).format(name=name, value=repr(value)))
        if self.kind is NAMES:
            return column_names(value) if isinstance(value, str) else list(value)  # type: ignore[call-overload]
        if self.kind is SWITCH or self.kind is FLAG:
            return bool(value)
        if self.choices and value not in self.choices:
            message = tr("{name} must be one of: {names}.")
            raise InputError(message.format(name=name, names=", ".join(self.choices)))
        return value


def among(options: Iterable[Option], given: Mapping[str, Any]) -> dict[str, Any]:
    """The values that were given for these options."""
    return {option.name: given[option.name] for option in options if option.name in given}


def _of_parameter(parameter: Parameter, *, has_default: bool) -> Option:
    placeholder = f"N|{SCALE}" if parameter is GAMMA else "N"
    default = parameter.default if has_default else None
    return Option(parameter.name, parameter.effect, NUMBER, placeholder, default=default)


def _of_fields(declared: Any) -> Iterable[Option]:
    """The fields of a dataclass that have a `help`. Each is a bool, or a `Literal` of words."""
    for field in fields(declared):
        if text := field.metadata.get("help"):
            kind = SWITCH if field.type is bool else TEXT
            yield Option(field.name, text, kind, choices=get_args(field.type))


# fmt: off
# How to read a data file. These are the arguments of `DataFile.table`.
READING = (
    Option("encoding", tr_noop("A text file's encoding, such as utf-8, gbk or cp1251."),
           TEXT, "NAME"),
    Option("sheet", tr_noop("A workbook's sheet, by name or number."), NAME, "NAME"),
    Option("decimal", tr_noop("The decimal mark, for numbers such as 1,234 that read both ways."),
           choices=("point", "comma")),
)
# How to take a table's cells, in a file or in an array.
CELLS = (
    Option("categories", tr_noop("Columns to take as categories, even if they hold numbers."),
           NAMES, "COL,COL,…"),
    Option("missing", tr_noop(
        "Fill a row's gaps, or skip the row. The default is to fill them if there are more than "
        "two features."), choices=get_args(Missing)),
    Option("dates", tr_noop("How to read a date such as 01/02/2024."), choices=get_args(DateOrder)),
)
# What to take from a table. These are the fields of `Choices`.
COLUMNS = (
    Option("features", tr_noop("The features. The default is every column that can be one."),
           NAMES, "COL,COL,…"),
    Option("x", tr_noop("The first coordinate: a column's name, or its number from 1."),
           NAME, "COL"),
    Option("y", tr_noop("The second coordinate."), NAME, "COL"),
    Option("label", tr_noop("The column that holds the classes."), NAME, "COL"),
    Option("target", tr_noop("The column of values that a regression predicts."), NAME, "COL"),
    Option("no_label", tr_noop("The rows have neither a class nor a value to predict."), FLAG),
    Option("id", tr_noop("The column that names the rows."), NAME, "COL"),
    Option("weight", tr_noop("The column that holds each row's weight."), NAME, "COL"),
    Option("positive", tr_noop("The positive class. Alone, it stands against the rest."),
           ANYTHING, "VALUE"),
    Option("negative", tr_noop("The negative class."), ANYTHING, "VALUE"),
    *CELLS,
)
# Each preset has its own defaults.
PRESET = tuple({
    parameter.name: _of_parameter(parameter, has_default=False)
    for preset in PRESETS.values() for parameter in preset.parameters
}.values())
# The options that set the field of `Settings` with the same name.
SETTINGS = tuple(_of_fields(Settings))
# All that `Overrides` takes, apart from a formula's free names.
MODEL = (
    Option("model", tr_noop(
        "The default is soft, or hard for a lift without C. With a target it is svr, and without "
        "a label it is one-class."), choices=MODELS),
    Option("kernel", tr_noop("One of {names}. The default is gaussian."),
           TEXT, "NAME", listed=KERNEL_NAMES),
    Option("lift", tr_noop("A formula in x1 and x2, or one of {names}."),
           TEXT, "LIFT", listed=LIFT_NAMES),
    Option("kernel_formula", tr_noop("A kernel in x1, x2, z1 and z2."), TEXT, "FORMULA"),
    *(_of_parameter(parameter, has_default=True) for parameter in PARAMETERS.values()),
    _of_parameter(BANDWIDTH, has_default=False),
    *SETTINGS,
    Option("class_weight", tr_noop("Multiply C by a weight for each class."),
           ANYTHING, "balanced|NAME=W,…"),
)
HELD_OUT = (
    Option("test", tr_noop("Score the model on the rows of this file."), FILE, "FILE"),
    Option("folds", tr_noop("Score the model by K-fold cross-validation."), WHOLE, "K"),
)
SEARCH = (
    Option("test", tr_noop("Choose by the rows of this file, in place of cross-validation."),
           FILE, "FILE"),
    Option("folds", tr_noop("How many folds. The default is 5."), WHOLE, "K"),
    Option("vary", tr_noop("Your own values of C, alpha, gamma or bandwidth to try."),
           ANYTHING, "NAME=N,N,…", repeats=True),
)
NAME_ROWS = Option("name_rows", tr_noop("Name the rows that the model gets wrong."), FLAG)
# These are the keywords of `with_figure`.
FIGURE = (
    Option("view", tr_noop("Which view to draw."), choices=(*VIEW_NAMES, "all")),
    Option("lifted_as",
           tr_noop("Show the decision surface or the feature space in the lifted view."),
           choices=get_args(LiftedAs)),
    Option("plane", tr_noop(
        "With more than two features, the plane that the original space shows. The default is "
        "the one fitted to the model."), ANYTHING, "fitted|principal|COL,COL"),
    Option("show", tr_noop("Add layers, from: {names}."),
           ANYTHING, "LAYER,…", listed=LAYERS, repeats=True),
    Option("hide", tr_noop("Leave out layers, or with “answer” all that comes from the solution."),
           ANYTHING, "LAYER,…", repeats=True),
    Option("vary",
           tr_noop("Draw a panel for each kernel, model or value of a parameter. Once or twice."),
           ANYTHING, "NAME=VALUE,…", repeats=True),
    Option("size", tr_noop("slide, one-column, two-columns, or WxH in cm."), ANYTHING, "SIZE"),
    Option("title", tr_noop("A title above the figure."), ANYTHING, "TEXT"),
)
# These are not kept in the study, as they hold for one file only.
ANIMATION = (
    Option("animate", tr_noop(
        "Animate the lift, a turn of the camera, the steps of the perceptron or SMO, or a "
        "parameter between two values."), ANYTHING, "lift|turn|steps|NAME=FROM:TO"),
    Option("frames", tr_noop("How many frames. The default is 96 for the lift, and otherwise 48."),
           WHOLE, "N"),
)
EMBED_STUDY = Option(
    "embed_study",
    tr_noop("Put the study inside the figure, or leave it out. By default it goes in only if "
            "the answer is shown and no row was imported."),
    SWITCH,
)
# fmt: on
