"""Which classes a column of labels holds, and which of them is the positive one."""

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
STOPS = ".,;。，；"  # left at the end of a label by a slip, or by the UCI's test files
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
        """As far as a dataset's names tell, those that `_side_name` made among them."""
        parts = (dict.fromkeys([name, *name.split(" / ")]) for name in names)
        members = [[Class(part, number(part), [], 0) for part in each] for each in parts]
        rest = (place for place, name in enumerate(names) if name.startswith("≠ "))
        return cls(members, names, next(rest, None))

    def places(self, count: int) -> Indices:
        """For each of `count` rows, its class's place in `names`, or −1."""
        places = np.full(count, -1, dtype=np.intp)
        for place, members in enumerate(self.members):
            for entry in members:
                places[entry.rows] = place
        return places

    def is_chosen_from(self, classes: Sequence[Class]) -> bool:
        """Whether it has two sides, and another file has both of them among further classes."""
        places = [*map(self._replace(others=-1).place_of, classes)]
        return len(self.names) == 2 and self.others is None and set(places) == {-1, 0, 1}

    def place_of(self, other: Class) -> int:
        """For a class of another file."""
        places = {id(entry): place for place, each in enumerate(self.members) for entry in each}
        known = [entry for members in self.members for entry in members]
        if found := _matching(other.name, known) or _matching(other.name.rstrip(STOPS), known):
            return places[id(found[0])]
        if self.others is None:
            message = tr("The source has no class {name}. Its classes are: {classes}.")
            raise InputError(message.format(name=quoted(other.name), classes=_names(known)))
        return self.others


def find_classes(
    column: Column, *, every: bool = False, words: Collection[str] = ()
) -> tuple[list[Class], list[Note]]:
    """The classes in a column, in an order that the rows' own does not change.

    Where `every` class is to take part, a stray capital must not add one. Any of `words` is a
    class even if it looks like a gap, as NA does.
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
        notes.append(Note(tr("Labels that differ only in capitals are taken as one class.")))

    classes = [
        _class_of({cell: spellings[cell] for cell in each}, column) for each in groups.values()
    ]
    classes.sort(key=_rank)
    notes += _stray_stops([entry.name for entry in classes])
    return sorted(classes, key=lambda entry: entry.leaning) if len(classes) == 2 else classes, notes


def _stray_stops(names: Sequence[str]) -> tuple[Note, ...]:
    """One note is enough: a column of remarks could call for thousands."""
    known = set(names)
    for name in names:
        if (bare := name.rstrip(STOPS)) != name and bare in known:
            message = tr("{first} and {second} differ only in punctuation, but are two classes.")
            return (Note(message.format(first=quoted(bare), second=quoted(name))),)
    return ()


def group_classes(classes: Sequence[Class], positive: str | None, negative: str | None) -> Grouping:
    """With neither named, every class takes part. One alone stands against all the others."""
    plus = [_named(positive, classes)] if positive is not None else []
    minus = [_named(negative, classes)] if negative is not None else []
    if plus and minus and plus[0] is minus[0]:
        raise InputError(tr("The positive and the negative class must differ."))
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
    """From the rows that have each spelling of it."""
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
    """The one of `names` that is meant, as +1 is by 1.0."""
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
    """A name without words of ours, as it is saved and must be the same in every language."""
    if 0 < len(side) <= _NAMES_JOINED:
        return " / ".join(entry.name for entry in side)
    return usual if not side and number(usual) != other[0].value else f"≠ {other[0].name}"
