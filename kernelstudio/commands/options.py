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
    """Converts `value` to a number. If it is not one, returns it as text for a later check."""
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
    """Returns each name with its values, from "C=0.1,1,10", from several such texts, or from a
    dict.
    """
    if isinstance(vary, Mapping):
        pairs = list(vary.items())
    else:
        texts = list(vary) if isinstance(vary, Iterable) and not isinstance(vary, str) else [vary]
        if not all(isinstance(text, str) and "=" in text for text in texts):
            raise InputError(
                tr("Give the name of the setting to vary, and its values, as in C=0.1,1,10.")
            )
        pairs = [text.partition("=")[::2] for text in texts]

    def each_of(values: Any) -> list[str | float]:
        is_text = isinstance(values, str) or not isinstance(values, Iterable)
        return [*(listed(str(values)) if is_text else values)]

    return [(str(name).strip(), each_of(values)) for name, values in pairs]


@dataclass(frozen=True, eq=False)
class Kind:
    """The type of an option's value, with the message for a value of the wrong type."""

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
        """Returns the checked value. Raises InputError, which calls the option `name`, if it is
        wrong.
        """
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
    """Returns the values that were given for these options."""
    return {option.name: given[option.name] for option in options if option.name in given}


def _of_parameter(parameter: Parameter, *, has_default: bool) -> Option:
    placeholder = f"N|{SCALE}" if parameter is GAMMA else "N"
    default = parameter.default if has_default else None
    return Option(parameter.name, parameter.effect, NUMBER, placeholder, default=default)


def _of_fields(declared: Any) -> Iterable[Option]:
    """Yields an option for each field of a dataclass that has a `help`.

    Each such field is a bool, or a `Literal` of words.
    """
    for field in fields(declared):
        if text := field.metadata.get("help"):
            kind = SWITCH if field.type is bool else TEXT
            yield Option(field.name, text, kind, choices=get_args(field.type))


# How to read a data file. These are the arguments of `DataFile.table`.
READING = (
    Option(
        "encoding",
        tr_noop("The encoding of a text file, such as utf-8, gbk or cp1251."),
        TEXT,
        "NAME",
    ),
    Option(
        "sheet",
        tr_noop("The sheet to read from a workbook: its name, or its number from 1."),
        NAME,
        "NAME",
    ),
    Option(
        "decimal",
        tr_noop(
            "The decimal separator. It is needed for numbers such as 1,234, which can be read in"
            " two ways."
        ),
        choices=("point", "comma"),
    ),
)
# How to take a table's cells, in a file or in an array.
CELLS = (
    Option(
        "categories",
        tr_noop("The columns to treat as categories, even if they hold numbers."),
        NAMES,
        "COL,COL,…",
    ),
    Option(
        "missing",
        tr_noop(
            "Fill in missing values, or skip the rows that have them. The default is to fill them"
            " in if there are more than two features, and otherwise to skip the rows."
        ),
        choices=get_args(Missing),
    ),
    Option(
        "dates",
        tr_noop("Whether the day or the month comes first in a date such as 01/02/2024."),
        choices=get_args(DateOrder),
    ),
)
# What to take from a table. These are the fields of `Choices`.
COLUMNS = (
    Option(
        "features",
        tr_noop("The columns to use as features. The default is every suitable column."),
        NAMES,
        "COL,COL,…",
    ),
    Option(
        "x",
        tr_noop("The column for the horizontal axis: its name, or its number from 1."),
        NAME,
        "COL",
    ),
    Option("y", tr_noop("The column for the vertical axis."), NAME, "COL"),
    Option(
        "label", tr_noop("The column that holds the class labels, for classification."), NAME, "COL"
    ),
    Option(
        "target",
        tr_noop("The column that holds the values to predict, for regression."),
        NAME,
        "COL",
    ),
    Option(
        "no_label",
        tr_noop("Use no column as a label or a target, as when you look for outliers."),
        FLAG,
    ),
    Option("id", tr_noop("The column that names the rows."), NAME, "COL"),
    Option("weight", tr_noop("The column that holds each row's weight."), NAME, "COL"),
    Option(
        "positive",
        tr_noop(
            "The positive class. If you name no negative class, all the other classes are negative."
        ),
        ANYTHING,
        "VALUE",
    ),
    Option(
        "negative",
        tr_noop(
            "The negative class. If you name no positive class, all the other classes are positive."
        ),
        ANYTHING,
        "VALUE",
    ),
    *CELLS,
)
# Each preset has its own defaults.
PRESET = tuple(
    {
        parameter.name: _of_parameter(parameter, has_default=False)
        for preset in PRESETS.values()
        for parameter in preset.parameters
    }.values()
)
# The options that set the field of `Settings` with the same name.
SETTINGS = tuple(_of_fields(Settings))
# All that `Overrides` takes, apart from a formula's free names.
MODEL = (
    Option(
        "model",
        tr_noop(
            "The model to train. The default is soft (a soft-margin SVM), or hard if you give a"
            " lift and no C. For a data file with a target it is svr, and for one with nothing to"
            " predict it is one-class."
        ),
        choices=MODELS,
    ),
    Option(
        "kernel",
        tr_noop("The kernel. Choose from: {names}. The default is gaussian."),
        TEXT,
        "NAME",
        listed=KERNEL_NAMES,
    ),
    Option(
        "lift",
        tr_noop(
            "Use a lift (an explicit feature map) instead of a kernel. Give a formula in x1 and x2"
            " for the height h, or one of: {names}."
        ),
        TEXT,
        "LIFT",
        listed=LIFT_NAMES,
    ),
    Option(
        "kernel_formula",
        tr_noop("Your own kernel κ(x, z), as a formula in x1, x2, z1 and z2."),
        TEXT,
        "FORMULA",
    ),
    *(_of_parameter(parameter, has_default=True) for parameter in PARAMETERS.values()),
    _of_parameter(BANDWIDTH, has_default=False),
    *SETTINGS,
    Option(
        "class_weight",
        tr_noop(
            "Multiply C by a weight for each class, as in cat=2,dog=0.5. With “balanced”, a class"
            " with fewer points gets a larger weight."
        ),
        ANYTHING,
        "balanced|NAME=W,…",
    ),
)
HELD_OUT = (
    Option("test", tr_noop("Test the model on the rows of this file."), FILE, "FILE"),
    Option(
        "folds",
        tr_noop("Test the model by cross-validation with this number of folds."),
        WHOLE,
        "K",
    ),
)
SEARCH = (
    Option(
        "test",
        tr_noop("Compare the settings on the rows of this file, instead of by cross-validation."),
        FILE,
        "FILE",
    ),
    Option(
        "folds", tr_noop("The number of folds for cross-validation. The default is 5."), WHOLE, "K"
    ),
    Option(
        "vary",
        tr_noop("The values of C, alpha, gamma or bandwidth to try, as in C=0.1,1,10."),
        ANYTHING,
        "NAME=N,N,…",
        repeats=True,
    ),
)
NAME_ROWS = Option(
    "name_rows", tr_noop("List the names of the rows that the model predicts wrongly."), FLAG
)
# These are the keywords of `with_figure`.
FIGURE = (
    Option(
        "view",
        tr_noop(
            "The view to draw: the original space, the lifted space, the support vectors, or all"
            " three."
        ),
        choices=(*VIEW_NAMES, "all"),
    ),
    Option(
        "lifted_as",
        tr_noop(
            "What the lifted view shows: the surface of decision values, or the feature space."
        ),
        choices=get_args(LiftedAs),
    ),
    Option(
        "plane",
        tr_noop(
            "The two-dimensional slice to draw when there are more than two features. “fitted” (the"
            " default) is fitted to the model's predictions, and “principal” uses the first two"
            " principal components. You can also name two features."
        ),
        ANYTHING,
        "fitted|principal|COL,COL",
    ),
    Option(
        "show",
        tr_noop("The layers to add to the figure. Choose from: {names}."),
        ANYTHING,
        "LAYER,…",
        listed=LAYERS,
        repeats=True,
    ),
    Option(
        "hide",
        tr_noop(
            "The layers to leave out. “answer” leaves out everything that comes from the solution."
        ),
        ANYTHING,
        "LAYER,…",
        repeats=True,
    ),
    Option(
        "vary",
        tr_noop(
            "Compare kernels, models or values of a parameter, with one panel for each, as"
            " in C=1,10,100. Vary two settings to get rows and columns."
        ),
        ANYTHING,
        "NAME=VALUE,…",
        repeats=True,
    ),
    Option(
        "size",
        tr_noop(
            "The size of the figure: slide, one-column, two-columns, or a width and a height in"
            " cm, such as 12x9."
        ),
        ANYTHING,
        "SIZE",
    ),
    Option("title", tr_noop("A title above the figure."), ANYTHING, "TEXT"),
)
# These are not kept in the study, as they hold for one file only.
ANIMATION = (
    Option(
        "animate",
        tr_noop(
            "Make an animation. “lift” raises the points, “turn” rotates the lifted view, and"
            " “steps” shows the perceptron or SMO step by step. You can also change a parameter,"
            " as in gamma=0.1:10."
        ),
        ANYTHING,
        "lift|turn|steps|NAME=FROM:TO",
    ),
    Option(
        "frames",
        tr_noop(
            "The number of frames in the animation. The default is 96 for the lift, and otherwise"
            " 48."
        ),
        WHOLE,
        "N",
    ),
)
EMBED_STUDY = Option(
    "embed_study",
    tr_noop(
        "Whether to store the study inside the figure, so that Kernel Studio can open the"
        " figure again. By default it is stored only if the answer is shown and no data were"
        " imported."
    ),
    SWITCH,
)
