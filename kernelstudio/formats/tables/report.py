"""The kind and role of each column, as reports and JSON output give them."""

from typing import NamedTuple

import numpy as np

from kernelstudio.formats.tables.columns import Role
from kernelstudio.i18n import tr, tr_noop
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.kinds import Kind
from kernelstudio.learning.data.training_set import feature_columns
from kernelstudio.learning.tasks import Task

ROLE_TITLES: dict[Role, str] = {
    "feature": tr_noop("feature"),
    "label": tr_noop("label"),
    "target": tr_noop("value to predict"),
    "id": tr_noop("row names"),
    "weight": tr_noop("weights"),
    "unused": tr_noop("not used"),
}


class ColumnReport(NamedTuple):
    name: str  # or the column's number, if the file gives no name
    kind: Kind
    role: Role
    missing: int  # how many of its cells are gaps
    reason: str


def column_reports(dataset: Dataset, task: Task) -> tuple[ColumnReport, ...]:
    """Returns a report on each column of a study or a preset, whose table is not available."""
    roles: dict[int | None, Role] = dict.fromkeys(feature_columns(dataset, task), "feature")
    roles[task.target_column(dataset)] = "target"
    reason = tr("This role is set in the study.")
    gaps = np.isnan(dataset.points).sum(axis=0).tolist()
    reports = [
        ColumnReport(name, dataset.types[at].kind, roles.get(at, "unused"), gaps[at], reason)
        for at, name in enumerate(dataset.feature_names)
    ]
    if dataset.classes is not None:
        role: Role = "label" if task.needs_classes else "unused"
        reports.append(ColumnReport(dataset.label_name or "class", Kind.CATEGORY, role, 0, reason))
    return tuple(reports)
