"""Converts a study that an earlier release saved to the current version of the format.

A document is rewritten one version at a time, and then read as any other. Anything of the wrong
shape is passed on unchanged, for the reader to name.
"""

from dataclasses import replace
from typing import Any

from kernelstudio.display import LONGEST_TITLE
from kernelstudio.formats.json_entries import Entry
from kernelstudio.formats.study.document import read_study
from kernelstudio.formats.study.entries import STUDY, read
from kernelstudio.i18n import tr
from kernelstudio.learning.data.dataset import SIDES, SIGNS
from kernelstudio.study import DPI_LIMITS, Source, Study

Document = dict[str, Any]
# The tabs of each tool in version 2, from left to right.
_TABS = {
    "perceptron": ("line", "steps", "orders"),
    "dual": ("problem", "points", "f"),
    "losses": ("curves", "boundaries"),
    "held-out": ("results", "map"),
}


def migrated_study(document: Document, version: int) -> Study:
    if version == 1:
        document = _from_version_1(document)
    listed = document.get("scenes")
    for part in (document, *(listed if isinstance(listed, list) else ())):
        if isinstance(part, dict):
            _update_version_2(part)
    study = read_study(Entry(document))
    if version == 1 and not (study.preset or study.view.limits):
        # Version 1 has no entry for the axes' scales. A table gets those that importing gives it.
        study = replace(study, view=Study.of_table(study.dataset, study.settings, study.view).view)
    scenes = tuple(replace(scene, study=_completed(scene.study)) for scene in study.scenes)
    return replace(_completed(study), scenes=scenes)


def _completed(study: Study) -> Study:
    """Adds what earlier releases did not store: the kind of plane, and the source of the rows.

    Those releases had no fitted plane, so the study keeps the principal plane.
    """
    if study.dataset.dimension > 2:
        choice = study.view.slice._replace(plane="principal")
        study = replace(study, view=replace(study.view, slice=choice))
    return _with_source(study)


def _from_version_1(document: Document) -> Document:
    """Converts a version 1 document to version 2.

    Version 1 holds two classes in the plane, with each point as `[x1, x2, label]`.
    """
    moved = ("points", "classes", "axes")
    entries = Entry(document).members(
        ("format", "version", "multipliers", "model_chosen", *STUDY, *moved), ["points"]
    )
    points, classes = [], []
    for row in entries["points"].items():
        *point, label = row.numbers(3)
        if abs(label) != 1:
            row.refuse(tr("The label in {name} must be −1 or 1."))
        points.append(point)
        classes.append(float(label > 0))
    dataset: Document = {"points": points, "classes": classes}
    if sides := entries.get("classes"):
        names = read(sides, dict.fromkeys(SIDES, Entry.label))
        dataset["class_names"] = list(map(names.get, SIDES, SIGNS))
    if axes := entries.get("axes"):
        dataset["feature_names"] = list(map(Entry.label, axes.items(2)))
    return {key: item for key, item in document.items() if key not in moved} | {"dataset": dataset}


def _update_version_2(part: Document) -> None:
    """Converts the version 2 entries of a study, or of one of its scenes, in place."""
    figure, annotations = _object(_object(part, "view"), "figure"), _object(part, "annotations")
    if part.pop("model_chosen", None):
        part["chosen"] = ["model"]
    # True was only the default, so it never asked for imported rows to go into a figure.
    figure["may_embed_study"] = figure.pop("embed_study", None)
    # Earlier releases saved a DPI or a title that they had not checked.
    low, high = DPI_LIMITS
    if isinstance(dpi := figure.get("dpi"), float) and not low <= dpi <= high:
        del figure["dpi"]
    if isinstance(title := annotations.get("title"), str):
        annotations["title"] = title[:LONGEST_TITLE]
    # A scene gave its tool's tab by number, counted from 0.
    if isinstance(tab := part.get("tab"), float):
        names = _TABS.get(str(part.get("tool")), ())
        part["tab"] = next((name for number, name in enumerate(names) if number == tab), "")


def _object(parent: Document, key: str) -> Document:
    found = parent.get(key)
    return found if isinstance(found, dict) else {}


def _with_source(study: Study) -> Study:
    """Marks the study as not imported, if all its rows are known to come from a preset.

    Rows that were added from a test file are recognised by their names.
    """
    if study.preset is None:
        return study
    names = set(study.dataset.row_names or ()) - {""}
    if names and not names <= set(study.preset.dataset().row_names or ()):
        return study
    return replace(study, source=Source())
