"""Gives each column of a table a kind, a role and a reason, in one pass.

The user's choices come first, then what the file declares, and then what the cells show. Each step
takes its columns from those that the earlier steps left:

1. Columns that can never be features are set aside, such as identifiers.
2. One column is found to predict, unless the user is to be asked.
3. Text, and columns that tell a model nothing, are set aside.
4. The rest are the features. One of the columns that were set aside names the rows.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from kernelstudio.errors import InputError
from kernelstudio.formats.tables.cells import folded
from kernelstudio.formats.tables.choices import ChoiceNeeded, Note, listed
from kernelstudio.formats.tables.column_kinds import SHORT_TABLE, Finding, kind_of, repeats
from kernelstudio.formats.tables.dates import DateOrder
from kernelstudio.formats.tables.identifiers import (
    counts_rows,
    is_named_as_identifier,
    is_unique,
    may_be_identifier,
)
from kernelstudio.formats.tables.proposal import Proposal, claimed_label, propose, propose_target
from kernelstudio.formats.tables.table import Column, Table
from kernelstudio.i18n import sentences, tr
from kernelstudio.learning.data.kinds import Kind
from kernelstudio.learning.progress import Progress, counted, unwatched
from kernelstudio.learning.tasks import CLASSIFICATION, Task

ColumnChoice = str | int | Column  # a name, a number, or the column itself
Missing = Literal["fill", "skip"]
Role = Literal["feature", "label", "target", "id", "weight", "unused"]

PLANE = 2  # features
_DRAWDATA = {"x", "y", "color", "label", "batch"}  # the columns that this drawing tool writes


@dataclass(frozen=True)
class Choices:
    """The user's choices for importing a table. Whatever is not chosen is found from the table."""

    x: ColumnChoice | None = None
    y: ColumnChoice | None = None
    label: ColumnChoice | None = None
    positive: str | None = None
    negative: str | None = None
    classes: Sequence[str] | None = None  # the only ones whose rows are taken
    features: Sequence[ColumnChoice] | None = None  # in place of x and y
    target: ColumnChoice | None = None  # in place of a label: the values that a regression learns
    no_label: bool = False
    id: ColumnChoice | None = None
    no_id: bool = False
    weight: ColumnChoice | None = None
    # A label that is among these keeps a word such as NA as a class.
    categories: Sequence[ColumnChoice] = ()
    kinds: Mapping[ColumnChoice, Kind] = field(default_factory=dict)
    missing: Missing | None = None  # None skips a row with a gap only if it would be drawn falsely
    dates: DateOrder | None = None
    # That of the model, if it is known already. Only classification insists on a label.
    task: Task = CLASSIFICATION
    # Also keeps the unused columns and the file's test rows.
    whole_table: bool = False

    @property
    def has_sides(self) -> bool:
        return self.positive is not None or self.negative is not None


class Use(NamedTuple):
    """The kind and role of one column, and the reason for them."""

    kind: Kind
    role: Role
    reason: str


@dataclass(frozen=True)
class Picked:
    """The role of every column. If there is a `question`, the roles are only a suggestion."""

    uses: Mapping[Column, Use]  # for every column of the table, in its order
    features: tuple[Column, ...]
    label: Column | None = None
    target: Column | None = None
    id: Column | None = None
    weight: Column | None = None
    question: ChoiceNeeded | None = None
    notes: tuple[Note, ...] = ()  # on each guess that the user might not expect


def pick_columns(
    table: Table, choices: Choices | None = None, progress: Progress = unwatched
) -> Picked:
    """Gives each column a role. The result may have no features.

    Raises InputError for choices that do not suit the table.
    """
    return _Pass(table, choices or Choices(), progress).picked()


def unused_sentence(column: Column, reason: str) -> str:
    return sentences(tr("Column {column} is not used.").format(column=column.title), reason)


class _Pass:
    def __init__(self, table: Table, choices: Choices, progress: Progress) -> None:
        self.table, self.choices = table, choices
        self.findings = {column: kind_of(column) for column in counted(table.columns, progress)}
        self.uses: dict[Column, Use] = {}
        self.notes: dict[Column, Note] = {}
        self.identifiers: list[Column] = []
        self.question: ChoiceNeeded | None = None

    def picked(self) -> Picked:
        slots = self._follow_choices()
        self._set_aside_by_name()
        self._find_answer(slots)
        features = self._find_features(slots)
        names = self._find_names()
        uses = {column: self.uses[column] for column in self.table.columns}
        label, target, weight = map(self._having, ("label", "target", "weight"))
        notes = tuple(self.notes[column] for column in uses if column in self.notes)
        return Picked(uses, tuple(features), label, target, names, weight, self.question, notes)

    @property
    def _left(self) -> list[Column]:
        return [column for column in self.table.columns if column not in self.uses]

    def _kind(self, column: Column) -> Kind:
        return self.findings[column].kind

    def _having(self, role: str) -> Column | None:
        return next((column for column, use in self.uses.items() if use.role == role), None)

    def _give(self, column: Column, role: Role, reason: str = "") -> None:
        kind, own_reason = self.findings[column]
        self.uses[column] = Use(
            Kind.CATEGORY if role == "label" else kind, role, reason or own_reason
        )
        self.notes.pop(column, None)

    def _set_aside(self, column: Column, reason: str = "", option: str | None = "features") -> None:
        """Marks a column as unused by a guess, with a note unless the user chose the features."""
        self._give(column, "unused", reason)
        choices = self.choices
        if choices.features is None and None in (choices.x, choices.y):
            self.notes[column] = Note(unused_sentence(column, self.uses[column].reason), option)

    def _follow_choices(self) -> list[Column | None]:
        """Applies the user's choices, and returns the features that they named.

        An x or y that the user did not choose is None.
        """
        table, choices = self.table, self.choices
        has_axis = choices.x is not None or choices.y is not None
        if choices.features is not None and has_axis:
            raise InputError(
                tr("Give the features either as a list, or as x and y, but not in both ways.")
            )
        if (choices.label is not None) + (choices.target is not None) + choices.no_label > 1:
            raise InputError(
                tr("Choose only one of these: a label column, a target column, or no label.")
            )
        for name, kind in {
            **dict.fromkeys(choices.categories, Kind.CATEGORY),
            **choices.kinds,
        }.items():
            if kind is not self._kind(column := table.column(name)):
                self.findings[column] = Finding(kind, tr("You chose its type."))

        names = (choices.x, choices.y) if has_axis else choices.features or ()
        chosen: list[tuple[ColumnChoice | None, Role]] = [(name, "feature") for name in names]
        chosen += [(choices.label, "label"), (choices.target, "target"), (choices.weight, "weight")]
        for column, role in (
            (table.column(name), role) for name, role in chosen if name is not None
        ):
            if column in self.uses:
                message = tr(
                    "Column {column} is chosen twice. A column can have only one role, so choose a"
                    " different column."
                )
                raise InputError(message.format(column=column.title))
            self._check(column, role)
            self._give(column, role, "" if role == "feature" else tr("You chose it."))
        if choices.id is not None and (column := table.column(choices.id)) in self._left:
            self._give(column, "id", tr("You chose it."))
        return [None if name is None else table.column(name) for name in names]

    def _check(self, column: Column, role: Role) -> None:
        kind, reason = self.findings[column]
        if role == "feature" and (kind is Kind.TEXT or not column.filled):
            cause = tr("Column {column} cannot be a feature.").format(column=column.title)
            if not column.filled:
                raise InputError(sentences(cause, tr("It has no values.")))
            raise ChoiceNeeded(sentences(cause, reason), "categories")
        if role in ("target", "weight"):
            column.require_numbers()
            if kind is not Kind.NUMBER:
                self.findings[column] = Finding(Kind.NUMBER, reason)

    def _set_aside_by_name(self) -> None:
        table = self.table
        is_drawn = {column.name for column in table.columns} >= _DRAWDATA
        for column in self._left:
            if column.role in ("aside", "result") or (
                is_drawn and column.name in ("color", "batch")
            ):
                self._give(column, "unused", tr("The file does not list it as a feature."))
            elif column.role == "weight":
                self._set_aside(column, tr("It holds weights for the rows."), "weight")
            elif column.role == "id":
                self._set_aside_identifier(
                    column, tr("The file marks it as the names of the rows.")
                )
            elif not (column.filled or column.role):
                self._set_aside(column, tr("It has no values."), None)
            elif not column.role and is_named_as_identifier(table, column):
                self._set_aside_identifier(column, tr("It is an identifier, not a measurement."))

    def _set_aside_identifier(self, column: Column, reason: str) -> None:
        self.identifiers.append(column)
        self._set_aside(column, reason)

    def _find_answer(self, slots: list[Column | None]) -> None:
        choices, left = self.choices, self._left
        if self._having("label") or self._having("target"):
            return
        claimed = claimed_label(left)
        if choices.no_label:
            if claimed and (claimed.role or self._kind(claimed) is not Kind.NUMBER):
                self._give(
                    claimed, "unused", tr("It holds classes, but you chose to use no label.")
                )
            return
        # An index is never predicted. But in three short columns, 1, 2, 3 may be real values.
        may_count = len(self.table.lines) >= SHORT_TABLE or len(left) > PLANE + 1
        left = [
            c
            for c in left
            if c.role or c is claimed or not (may_count and may_be_identifier(self.table, c))
        ]
        # A last column such as class_id may be the label.
        left += [c for c in self.table.columns[-1:] if c in self.identifiers and repeats(c)]
        kinds = {column: self._kind(column) for column in left if column.role != "coordinate"}
        chosen = {column: self._kind(column) for column in slots if column}
        has_features = (bool(slots) and None not in slots) or len(kinds) < len(left)
        if choices.task.has_target and choices.y is not None and slots[1]:
            self._check(slots[1], "target")
            found = Proposal(slots[1], True, tr("You chose it."))
        elif choices.task.has_target:
            found = propose_target(chosen | kinds)
        else:
            found = propose(kinds, has_features=has_features, may_be_target=not choices.has_sides)
        if found.question and not (choices.task.needs_classes or choices.has_sides):
            return
        self.question = found.question
        if column := found.column:
            role: Role = "target" if found.is_target else "label"
            self._give(column, role, found.reason or tr("It is the most likely column to predict."))
            if found.is_guess:
                self.notes[column] = Note(found.reason, role)

    def _find_features(self, slots: list[Column | None]) -> list[Column]:
        declared = [column for column in self._left if column.role == "coordinate"]
        if self.choices.features is not None or (slots and (all(slots) or self._having("target"))):
            found = []
        elif declared:
            found = declared[:1] if slots else declared
        else:
            found = self._informative(taken=len([*filter(None, slots)]))
        if slots and found:  # one axis is chosen, and the other takes the only numbers that remain
            found = [column for column in found if self._kind(column) is Kind.NUMBER]
            if len(found) > 1:
                message = tr(
                    "You chose one coordinate, but several columns could be the other: {columns}."
                )
                cause, other = (
                    message.format(columns=listed([c.title for c in found])),
                    self.question,
                )
                options = ("x", "y", *(other.options if other else ()))
                self.question = ChoiceNeeded(sentences(cause, str(other or "")), *options)
        if slots:
            found = [column for slot in slots for column in ([slot] if slot else found[:1])]
        elif [folded(column.name) for column in found] in (["x2", "x1"], ["y", "x"]):
            found.reverse()
        for column in found:
            if column not in self.uses:
                if self._kind(column) is Kind.TEXT:  # the file itself gives it as a feature
                    self.findings[column] = Finding(Kind.CATEGORY, tr("The file gives its type."))
                self._give(column, "feature")
        for column in self._left:
            is_text = self._kind(column) is Kind.TEXT
            self._give(
                column, "unused", "" if is_text else tr("It is not among the chosen features.")
            )
        return [column for column in found if self.uses[column].role == "feature"]

    def _informative(self, taken: int) -> list[Column]:
        """Sets aside the columns that would not help a model, and returns the rest.

        `taken` is the number of features that are chosen already.
        """
        for column in self._left:
            kind = self._kind(column)
            if kind is Kind.TEXT:
                self._set_aside(column, option="categories")
            elif not column.filled:
                self._set_aside(column, tr("It has no values."), None)
            elif kind is Kind.CATEGORY and column.value_count == 1:
                self._set_aside(column, tr("It has only one value."))
            elif (
                kind is Kind.CATEGORY and not column.kind and 4 * column.filled < len(column.cells)
            ):
                self._set_aside(column, tr("It is empty in most rows, so it may hold comments."))

        # A short table of points keeps both coordinates, even if one counts or is always 1.
        is_short = len(self.table.lines) < SHORT_TABLE and not self._having("target")
        for column in self._left:
            others = len(self.table.columns) - len(self.uses) - 1 + taken
            if column.distinct[:2].tolist() == [1] and not column.words and others >= PLANE:
                # Courses add such a column so that the bias is one of the weights.
                self._set_aside(column, tr("Every number in it is 1."))
            elif may_be_identifier(self.table, column):
                if others >= (PLANE if is_short else 1):
                    self._set_aside_identifier(column, self._why_identifier(column))
                elif len(self.table.lines) >= SHORT_TABLE:
                    opening = tr(
                        "Column {column} is used as a feature, because there is no other feature."
                    )
                    text = sentences(
                        opening.format(column=column.title), self._why_identifier(column)
                    )
                    self._give(column, "feature")
                    self.notes[column] = Note(text, "features")
                    return [column]
        return self._left

    def _why_identifier(self, column: Column) -> str:
        if counts_rows(self.table, column):
            return tr("It only numbers the rows.")
        return tr("It looks like an identifier: the rows have different whole numbers.")

    def _find_names(self) -> Column | None:
        """Returns the column that names the rows, if there is one.

        It prefers a column that the file declares, then text that differs in each row, then an
        index.
        """
        if self.choices.id is not None:
            return self.table.column(self.choices.id)
        if self.choices.no_id:
            return None
        unused = [column for column in self.table.columns if self.uses[column].role == "unused"]
        declared = [column for column in unused if column.role == "id"]
        unused = [column for column in unused if column.role != "result" and is_unique(column)]
        text = [c for c in unused if self._kind(c) is Kind.TEXT and not _holds_amounts(c)]
        indices = [column for column in self.identifiers if column in unused]
        if column := next(iter(declared + text + indices), None):
            note = self.notes.get(column)
            self._give(column, "id", self.uses[column].reason)
            is_plain = is_named_as_identifier(self.table, column) or counts_rows(self.table, column)
            if note and column in indices and not is_plain:  # it may have been a measurement
                self.notes[column] = note
        return column


def _holds_amounts(column: Column) -> bool:
    """Whether a text column may hold amounts, such as 3cm, or codes mixed with numbers.

    Such a column must not silently become the row names: the user needs a note that it is not used.
    """
    return len(column.distinct) > 0 or all(cell[:1].isdigit() for cell in column.cells[:3])
