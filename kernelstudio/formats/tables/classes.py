"""Finds the classes in a column of labels, and decides which class is positive."""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.formats.tables.cells import folded, number, tidy
from kernelstudio.formats.tables.choices import ChoiceNeeded, Note, listed, quoted
from kernelstudio.formats.tables.table import Column
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Indices
from kernelstudio.learning.data.dataset import CLASS_LIMIT, SIGNS
from kernelstudio.numerals import exact

_POSITIVE = frozenset(
    {"yes", "y", "true", "t", "+", "positive", "pos", "ja", "oui", "sí", "wahr", "vrai"}
    | {"是", "正", "正例", "正类", "正样本", "阳性", "真", "好", "好瓜"}
)
_NEGATIVE = frozenset(
    {"no", "n", "false", "f", "-", "−", "negative", "neg", "nein", "non", "falsch", "faux"}
    | {"否", "负", "反例", "负例", "负类", "负样本", "阴性", "假"}
)
_IN_THE_RED = re.compile(r"[\d.,]+-")  # how accountants write −1
STOPS = ".,;。，；"  # left at the end of a label by mistake, or by the UCI's test files
_NAMES_JOINED = 3  # "the rest" is named after its classes while they fit in a legend


class Class(NamedTuple):
    name: str
    value: float  # NaN for a word
    rows: list[int]
    leaning: int  # above 0 if the file or the word itself makes it positive, below 0 if negative


class Grouping(NamedTuple):
    """Which of a file's classes make up each class of the dataset."""

    members: Sequence[Sequence[Class]]
    names: tuple[str, ...]
    others: int | None = None  # the place of any class not listed; −1 leaves it out, None refuses

    @classmethod
    def of_names(cls, names: tuple[str, ...]) -> "Grouping":
        """Rebuilds a grouping from class names, including those that `_side_name` made."""
        parts = (dict.fromkeys([name, *name.split(" / ")]) for name in names)
        members = [[Class(part, number(part), [], 0) for part in each] for each in parts]
        rest = (place for place, name in enumerate(names) if name.startswith("≠ "))
        return cls(members, names, next(rest, None))

    def places(self, count: int) -> Indices:
        """Returns, for each of `count` rows, the index of its class in `names`, or −1."""
        places = np.full(count, -1, dtype=np.intp)
        for place, members in enumerate(self.members):
            for entry in members:
                places[entry.rows] = place
        return places

    def is_chosen_from(self, classes: Sequence[Class]) -> bool:
        """Whether this grouping has two classes, and `classes` holds both and others too."""
        places = [*map(self._replace(others=-1).place_of, classes)]
        return len(self.names) == 2 and self.others is None and set(places) == {-1, 0, 1}

    def place_of(self, other: Class) -> int:
        """Returns the index in `names` of a class from another file."""
        places = {id(entry): place for place, each in enumerate(self.members) for entry in each}
        known = [entry for members in self.members for entry in members]
        if found := _matching(other.name, known) or _matching(other.name.rstrip(STOPS), known):
            return places[id(found[0])]
        if self.others is None:
            message = tr(
                "The training data have no class {name}. Their classes are: {classes}. Correct"
                " or remove the test rows of that class."
            )
            raise InputError(message.format(name=quoted(other.name), classes=_names(known)))
        return self.others


def find_classes(
    column: Column, *, every: bool = False, words: Collection[str] = ()
) -> tuple[list[Class], list[Note]]:
    """Returns a column's classes, in an order that does not depend on the order of the rows.

    If `every` class will be used, a capital typed by mistake must not add a class. Each of `words`
    is a class even if it looks like a missing value, as NA does.
    """
    spellings: dict[str, list[int]] = defaultdict(list)
    for row, cell in enumerate(column.cells):
        spellings[cell].append(row)
    groups: dict[str | float, list[str]] = defaultdict(list)
    for cell, rows in spellings.items():
        if not column.is_gap(cell) or (cell and cell in words):
            value = float(column.values[rows[0]])
            groups[cell if math.isnan(value) else value].append(cell)

    alike: dict[str | float, list[str]] = defaultdict(list)
    for key, members in groups.items():
        alike[folded(key) if isinstance(key, str) else key] += members
    notes = []
    # Yes, yes and no are two classes, but so are A and a, or the genotypes Aa and aa.
    are_words = every and all(len(str(key)) > 2 for key in alike)
    if len(alike) < len(groups) and (len(alike) == 2 or (len(alike) > 2 and are_words)):
        groups = alike
        notes.append(
            Note(tr("Labels that differ only in upper and lower case are treated as one class."))
        )

    classes = [
        _class_of({cell: spellings[cell] for cell in each}, column) for each in groups.values()
    ]
    classes.sort(key=_rank)
    notes += _stray_stops([entry.name for entry in classes])
    return sorted(classes, key=lambda entry: entry.leaning) if len(classes) == 2 else classes, notes


def _stray_stops(names: Sequence[str]) -> tuple[Note, ...]:
    """Returns a note if two class names differ only in their final punctuation.

    Only the first such pair is noted, because a column of comments could have thousands.
    """
    known = set(names)
    for name in names:
        if (bare := name.rstrip(STOPS)) != name and bare in known:
            message = tr(
                "{first} and {second} differ only in punctuation, but are treated as two classes."
            )
            return (Note(message.format(first=quoted(bare), second=quoted(name))),)
    return ()


def group_classes(classes: Sequence[Class], positive: str | None, negative: str | None) -> Grouping:
    """Groups a file's classes into the dataset's classes.

    If neither side is named, every class is used. If only one side is named, all the other classes
    form the other side.
    """
    plus = [_named(positive, classes)] if positive is not None else []
    minus = [_named(negative, classes)] if negative is not None else []
    if plus and minus and plus[0] is minus[0]:
        raise InputError(
            tr("The positive class and the negative class must be two different classes.")
        )
    others = -1 if plus and minus else 0 if plus else 1 if minus else None
    if not plus and not minus:
        if len(classes) > CLASS_LIMIT:
            message = tr("{count:,} classes are too many: the limit is {limit:,}.")
            cause = message.format(count=len(classes), limit=CLASS_LIMIT)
            raise ChoiceNeeded(cause, "label", "positive", "negative")
        if len(classes) > 2:
            return Grouping([[each] for each in classes], tuple(each.name for each in classes))
        if len(classes) == 1 and _is_negative(classes[0]):
            minus = [classes[0]]
        else:
            plus = [classes[-1]]
    rest = [other for other in classes if other is not (plus or minus)[0]]
    rest.sort(key=lambda entry: entry.leaning)
    plus, minus = plus or rest, minus or rest
    names = (_side_name(minus, plus, SIGNS[0]), _side_name(plus, minus, SIGNS[1]))
    return Grouping((minus, plus), names, others)


def _class_of(spellings: Mapping[str, list[int]], column: Column) -> Class:
    """Makes one class from its spellings, each given with the rows that use it."""
    usual = min(spellings, key=lambda cell: (-len(spellings[cell]), len(cell), cell))
    rows = [row for each in spellings.values() for row in each]
    value = float(column.values[rows[0]])
    # NumPy writes the class 1 as 1.000000000000000000e+00.
    is_scientific = not math.isnan(value) and "e" in usual.lower()
    word = folded(usual)
    is_negative = word in _NEGATIVE or bool(_IN_THE_RED.fullmatch(word))
    leaning = column.leanings.get(usual) or (word in _POSITIVE) - is_negative
    return Class(exact(value) if is_scientific else usual, value, rows, leaning)


def _rank(entry: Class) -> tuple[bool, float, str, str]:
    word, is_word = folded(entry.name), math.isnan(entry.value)
    return is_word, 0.0 if is_word else entry.value, word, entry.name


def _is_negative(entry: Class) -> bool:
    return entry.leaning < 0 if entry.leaning else entry.value <= 0


def _matching(wanted: str, classes: Sequence[Class]) -> list[Class]:
    value = number(tidy(wanted))
    exactly = [entry for entry in classes if entry.name == tidy(wanted) or entry.value == value]
    return exactly or [entry for entry in classes if folded(entry.name) == folded(wanted)]


def class_named(wanted: str, names: Sequence[str]) -> str:
    """Returns the one of `names` that the user means. For example, "1.0" matches "+1"."""
    return _named(wanted, [Class(name, number(name), [], 0) for name in names]).name


def _named(wanted: str, classes: Sequence[Class]) -> Class:
    found = _matching(wanted, classes)
    if len(found) != 1:
        message = tr("There is no class {name}. The classes are: {classes}.")
        raise InputError(message.format(name=quoted(wanted), classes=_names(classes)))
    return found[0]


def _names(classes: Sequence[Class]) -> str:
    return listed([quoted(entry.name) for entry in classes])


def _side_name(side: Sequence[Class], other: Sequence[Class], usual: str) -> str:
    """Returns a name for the positive or the negative side.

    The name has no words of ours, because it is saved and must be the same in every language.
    """
    if 0 < len(side) <= _NAMES_JOINED:
        return " / ".join(entry.name for entry in side)
    return usual if not side and number(usual) != other[0].value else f"≠ {other[0].name}"
