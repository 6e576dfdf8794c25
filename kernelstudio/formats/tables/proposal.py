"""Proposes which column to predict when the user has not said: a label, a target, or a question."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from kernelstudio.formats.tables.cells import folded
from kernelstudio.formats.tables.choices import LISTED, ChoiceNeeded, listed
from kernelstudio.formats.tables.column_kinds import FEW_VALUES, SHORT_TABLE, counts_up, repeats
from kernelstudio.formats.tables.layout import LABEL_NAMES
from kernelstudio.formats.tables.table import Column
from kernelstudio.i18n import sentences, tr, trn
from kernelstudio.learning.data.dataset import CLASS_LIMIT
from kernelstudio.learning.data.kinds import Kind

_SIGNS = [-1, 1]
_USUAL_LABELS = (_SIGNS, [0, 1], [1, 2])
_EITHER = ("label", "target", "no_label")
_PLANE_TABLE = 3  # columns: two coordinates and a label

Kinds = Mapping[Column, Kind]  # the columns that may be predicted, in the table's order


class Proposal(NamedTuple):
    """A column to predict, with the reason. If there is a `question`, it is only a suggestion."""

    column: Column | None = None
    is_target: bool = False  # whether it holds values for a regression, and not classes
    reason: str = ""
    question: ChoiceNeeded | None = None
    is_guess: bool = False  # then the user is told the reason


def propose(kinds: Kinds, *, has_features: bool = False, may_be_target: bool = True) -> Proposal:
    """Proposes a column by the file's declaration, then by the names, and then by the contents.

    `has_features` says that the features are chosen already, so that none need be among `kinds`.
    """
    for column in kinds:
        if column.role == "target":
            return Proposal(column, True, tr("The file marks it as the value to predict."))
    columns = [column for column, kind in kinds.items() if kind is not Kind.TEXT]
    likely = _likely_labels(kinds, columns, has_features=has_features)
    if not (claimed := claimed_label([*kinds])):
        return _by_contents(kinds, columns, likely, has_features=has_features)
    if may_be_target and kinds[claimed] is Kind.NUMBER and holds_measurements(claimed):
        return Proposal(claimed, True, question=measurements_as_classes(claimed))
    if claimed.role:
        return Proposal(claimed, reason=tr("The file marks it as the label."))
    # A middle column named "class", such as a passenger's, may be a feature and not the label.
    ends = columns[:1] + columns[-1:]
    rivals = [column for column in likely if column in ends]
    if rivals and claimed in columns[1:-2]:
        return Proposal(claimed, question=_which_label([claimed, *rivals], ("label",)))
    return Proposal(claimed, reason=tr("Its name suggests that it is the label."))


def propose_target(kinds: Kinds) -> Proposal:
    """Proposes a regression's target: the file's label if it holds numbers, or the last such
    column.
    """
    numbers = [column for column, kind in kinds.items() if kind is Kind.NUMBER]
    if declared := [column for column in numbers if column.role == "target"]:
        return propose({declared[0]: Kind.NUMBER})
    if not (column := claimed_label(numbers) or next(reversed(numbers), None)):
        return Proposal()
    reason = tr("Column {column} is used as the value to predict.").format(column=column.title)
    return Proposal(column, True, reason, is_guess=True)


def claimed_label(columns: Sequence[Column]) -> Column | None:
    """Returns the column that the file declares as the label, or else one named like it."""
    declared = [column for column in columns if column.role == "label" and any(column.cells)]
    named = [column for column in columns if folded(column.name) in LABEL_NAMES and column.filled]
    return next((claimed[0] for claimed in (declared, named) if len(claimed) == 1), None)


def holds_measurements(column: Column) -> bool:
    """Whether a column's numbers are too many, or too scattered, to be classes."""
    count = len(column.distinct)
    if count <= 2 or count > CLASS_LIMIT or counts_up(column):
        return count > CLASS_LIMIT
    if count > FEW_VALUES:
        return not (column.is_whole and repeats(column))
    return not (column.is_whole or repeats(column))


def measurements_as_classes(column: Column) -> ChoiceNeeded:
    message = tr(
        "Column {column} seems to hold measurements, not classes: it has {count:,} different"
        " values."
    )
    cause = message.format(column=column.title, count=len(column.distinct))
    limit = _class_limit() if len(column.distinct) > CLASS_LIMIT else ""
    return ChoiceNeeded(sentences(cause, limit), "target", "no_label")


def _class_limit() -> str:
    return tr("A label column can have at most {limit} classes.").format(limit=CLASS_LIMIT)


def _could_be_many_classes(column: Column, kind: Kind) -> bool:
    """Whether a column's values could be classes, except that there are too many of them."""
    is_named = kind is Kind.TEXT or (kind is Kind.NUMBER and counts_up(column))
    return is_named and column.value_count > CLASS_LIMIT


def _by_contents(
    kinds: Kinds, columns: list[Column], likely: list[Column], *, has_features: bool
) -> Proposal:
    numbers = [column for column in columns if kinds[column] is Kind.NUMBER]
    only = tr("It is the only column that looks like classes.")
    if all(len(column.cells) < SHORT_TABLE for column in kinds):
        # In so few rows, coordinates look like labels too, and a class may have only one row.
        words = [column for column in kinds if kinds[column] in (Kind.CATEGORY, Kind.TEXT)]
        if len(words) == 1 and (
            not likely
            if has_features
            else _is_short_label(words[0], numbers, has_rival=bool(likely))
        ):
            return Proposal(words[0], reason=only)
    is_plane = len(numbers) == len(columns) == _PLANE_TABLE and not has_features
    if is_plane and (found := _among_three(numbers)).column:
        return found
    names = [folded(column.name) for column in columns]
    if "y" in names and "x" not in names and (y := columns[names.index("y")]) in likely:
        return Proposal(y, reason=tr("Its name suggests that it is the label."))

    last = columns[-1] if columns and columns[-1] in numbers else None
    if not likely and columns[2:] and kinds[columns[-1]] is Kind.CATEGORY:  # a file of one class
        return Proposal(columns[-1], reason=only)
    if not likely:
        cause = tr(
            "No column looks like class labels. The table may have a value to predict, or"
            " nothing to predict."
        )
        has_many = any(_could_be_many_classes(column, kind) for column, kind in kinds.items())
        is_transposed = bool(numbers) and len(numbers) > len(numbers[0].cells)
        advice = (
            tr("If each column is one point, transpose the table so that each row is one point.")
            if is_transposed
            else ""
        )
        question = ChoiceNeeded(sentences(cause, _class_limit() * has_many, advice), *_EITHER)
        # Named columns of measurements are most often a regression's.
        return Proposal(last if last and last.name else None, True, question=question)

    target = last if last and _rivals_as_target(last, kinds, columns, likely) else None
    if len(likely) == 1 and not target:
        return Proposal(likely[0], reason=only)
    ends = [each for each in (columns[-1], columns[0]) if each in likely]
    ends.sort(key=lambda each: bool(each.is_missing.any()))  # a label seldom has gaps
    # A long list is cut short, which must not hide the likeliest.
    named = [*dict.fromkeys(ends + likely)] if len(likely) > LISTED else likely
    if target:
        message = trn(
            "The model could predict the value in column {target}, or the class in column"
            " {columns}.",
            "The model could predict the value in column {target}, or the class in one of the"
            " columns {columns}.",
            len(named),
        )
        cause = message.format(target=target.title, columns=_titles(named))
        return Proposal(target, True, question=ChoiceNeeded(cause, "label", "target"))
    options = _EITHER if {*likely} <= {*numbers} else _EITHER[:1]
    return Proposal([*ends, likely[-1]][0], question=_which_label(named, options))


def _likely_labels(kinds: Kinds, columns: list[Column], *, has_features: bool) -> list[Column]:
    """Returns the columns that look like labels.

    Those are categories, the usual pairs of numbers, and a first or last column of classes numbered
    from 0 or 1. If there are none, a first or last column of a few whole numbers counts.
    """
    ends = columns[:1] + columns[-1:]
    varied = [c for c in columns if c.value_count > 1 and 2 * c.filled >= len(c.cells)]
    numbers = [c for c in varied if kinds[c] is Kind.NUMBER and not holds_measurements(c)]
    few = [c for c in numbers if c in ends and (repeats(c) or len(c.distinct) == 2)]
    plain = {c for c in numbers if _values(c) in _USUAL_LABELS or (c in few and counts_up(c))}
    likely = [column for column in varied if kinds[column] is Kind.CATEGORY or column in plain]
    if len(columns) < _PLANE_TABLE and not has_features:
        # Two columns of numbers are more often points with no label, so a label must be plain.
        plainly = [c for c in likely if c.words or c.value_count <= max(2, c.filled / 2)]
        return plainly if len(columns) > 1 else []
    if likely:
        return likely
    return [column for column in few if column.is_whole and len(column.distinct) <= FEW_VALUES]


def _rivals_as_target(
    last: Column, kinds: Kinds, columns: list[Column], likely: list[Column]
) -> bool:
    """Whether the last column is as likely to be a target as another is to be a label."""
    if last in likely or not holds_measurements(last):
        return False
    if len(columns) <= _PLANE_TABLE:  # a class and two coordinates, unless one of those is a date
        return Kind.DATE in kinds.values()
    if columns[0] not in likely:
        return True
    # A label may well come first, unless the last column is the only count among measurements.
    return len(likely) == 1 and [c for c in columns[1:] if c.is_whole] == [last]


def _is_short_label(words: Column, numbers: list[Column], *, has_rival: bool) -> bool:
    """Whether the only column of words in a short table is its label."""
    if len(numbers) < 2:  # one word beside one number, as in "Chapter 1", is a piece of text
        return words.value_count > 1 and len(numbers) == 1
    is_transposed = 2 < words.filled < len(numbers) and not repeats(words)
    return len(numbers) == 2 or not (has_rival or is_transposed)


def _among_three(columns: list[Column]) -> Proposal:
    """Proposes the label among three columns of numbers, as textbooks and courses write points."""
    names = [folded(column.name) for column in columns]
    able = [c for c in columns if c.value_count <= 2 or not holds_measurements(c)]
    able = [c for c in able if c.is_whole or (c.value_count == 2 and c.filled > 4)]
    reason = tr("The other two columns are the coordinates.")
    for pair in ({"x", "y"}, {"x1", "x2"}):
        if pair < set(names):
            others = [column for column in able if folded(column.name) not in pair]
            return Proposal(next(iter(others), None), reason=reason)
    first, _, last = columns
    if "y" in names and "x" not in names and columns[names.index("y")] in able:
        return Proposal(columns[names.index("y")], reason=reason)
    ends = [c for c in (first, last) if c in able and _could_end_a_point(c)]
    if len(ends) < 2:
        return Proposal(next(iter(ends), None), reason=reason)

    ahead, between, behind = map(_values, columns)
    chosen, other = last, first
    if len(ahead) != 2:
        if len(ahead) == 1 and len(behind) > 2:
            return Proposal(last, question=_which_label(ends, _EITHER))
        return Proposal(last, reason=reason)
    if len(behind) > 2 or (ahead == _SIGNS and _SIGNS not in (between, behind)):
        chosen, other = first, last
    elif ahead in _USUAL_LABELS and ahead != between and behind[1:] and behind not in _USUAL_LABELS:
        return Proposal(last, question=_which_label(ends, _EITHER))
    message = tr(
        "Column {column} is used as the label, but column {other} could also be the label."
    )
    reason = message.format(column=chosen.title, other=other.title)
    return Proposal(chosen, reason=reason, is_guess=True)


def _could_end_a_point(column: Column) -> bool:
    count = column.value_count
    return count <= 2 or counts_up(column) or (repeats(column) and count <= FEW_VALUES)


def _values(column: Column) -> list[float]:
    """Returns the column's three smallest distinct numbers, which show whether it has just two."""
    values: list[float] = column.distinct[:3].tolist()
    return values


def _which_label(columns: Sequence[Column], options: Sequence[str]) -> ChoiceNeeded:
    message = tr("Several columns could be the label: {columns}.")
    return ChoiceNeeded(message.format(columns=_titles(columns)), *options)


def _titles(columns: Sequence[Column]) -> str:
    return listed([column.title for column in columns])
