"""The original view's caption, which says how to read the picture and what it cannot show."""

import numpy as np

from kernelstudio.display import LAYER_TITLES, LAYERS
from kernelstudio.explain.summary import asks_for_the_model
from kernelstudio.explain.verdict import tie_note
from kernelstudio.figures.drawing.pen import Box
from kernelstudio.figures.drawing.ticks import round_step, to_the_nearest
from kernelstudio.figures.original.geometry import unmet_need
from kernelstudio.figures.original.overlay import Overlay
from kernelstudio.figures.original.picture import OriginalPicture
from kernelstudio.figures.original.tasks import TASK_PICTURES
from kernelstudio.i18n import sentences, tr, tr_noop
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.data.kinds import NUMBER
from kernelstudio.learning.data.slices import Slice
from kernelstudio.learning.data.training_set import feature_columns, training_rows
from kernelstudio.learning.kernels.decision_functions import Hyperplane
from kernelstudio.numerals import short
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Limits, Study

# Points that spread this many times less along one axis than the other look like a single row.
FLATTENED = 100
NAMES_LISTED = 4
_FAINTER = tr_noop("Fainter points are farther from the slice.")


def coordinates(point: Floats, window: Limits, plane: Slice) -> str:
    """Formats a point's coordinates, with only as many digits as can be seen in `window`."""
    spans = window.right - window.left, window.top - window.bottom
    across, up = (
        to_the_nearest(value, round_step(span / 5000, (1,)))
        if kind == NUMBER
        else kind.text(kind.nearest(np.round([value]))[0])
        for value, span, kind in zip(point.tolist(), spans, plane.types, strict=True)
    )
    return across if plane.is_line else f"({across}, {up})"


def has_two_sides(study: Study) -> bool:
    return study.settings.task.needs_classes and len(study.dataset.class_names) == 2


def caption(
    solved: SolvedStudy, picture: OriginalPicture, window: Limits, hint: str, for_print: bool
) -> str:
    """Returns the original view's caption.

    It says what the plane is. Then it gives the most important notes, or `hint`, or how to read the
    picture. It ends with the scales of the axes.
    """
    study = solved.study
    if not len(study.dataset):
        return ""
    shows_model = not study.view.hides_answer and asks_for_the_model(study)
    has_model = shows_model and not picture.is_withheld
    notes = _on_the_model(solved, picture, window, for_print) if has_model else []
    if shows_model and study.shows("mistakes") and solved.trained and len(solved.trained.ties):
        is_all_said = len(solved.trained.ties) == len(study.dataset)  # the note on w = 0 says so
        notes += [] if is_all_said and notes else [tie_note(solved.trained)]
    notes += on_the_points(study, window)
    if study.slice.shows_all_features:
        # The hints are about two classes. Any other picture says how to read it instead.
        text = sentences(*notes[:2]) or (hint if has_two_sides(study) else "")
        text = text or _reading(solved, picture)
    else:
        has_a_pair = picture.machine and solved.trained and len(solved.trained.machines) > 1
        has_values = not TASK_PICTURES[study.settings.task].has_boundary
        is_said = picture.is_withheld or picture.only_rows is not None
        needs_reading = (has_a_pair or has_values) and not is_said
        text = sentences(
            _on_the_slice(study),
            *(_on_the_background(solved, picture, for_print) if shows_model else ()),
            notes[0] if notes else _reading(solved, picture) if needs_reading else "",
            tr(_FAINTER),
        )
    if not study.slice.is_flat:
        text = sentences(
            text, tr("Each value of a category has its own strip, and f(x) jumps between strips.")
        )
    if study.dataset.weights is not None:
        text = sentences(text, tr("Larger markers weigh more."))
    if study.has_equal_scales or study.slice.is_line:
        return text
    return sentences(text, tr("Each axis has its own scale."))


def on_the_layers(
    solved: SolvedStudy, picture: OriginalPicture, overlay: Overlay | None
) -> list[str]:
    """Returns notes on which chosen layers are not drawn, and on how to read the geometry."""
    study, geometry, notes = solved.study, picture.geometry, []
    missing: dict[str, list[str]] = {}
    for layer in filter(study.shows, LAYERS if len(study.dataset) else ()):
        lacks_room = overlay and layer in overlay.left_out
        if (
            why := tr("no room in this view")
            if lacks_room
            else unmet_need(layer, study, solved.trained)
        ):
            title = tr(LAYER_TITLES[layer])
            missing.setdefault(why, []).append(title[0].lower() + title[1:])
    for why, titles in missing.items():
        note = tr("Not drawn: {layers} ({why}).")
        notes.append(note.format(why=why, layers=tr(", ").join(titles)))
    if not (geometry and overlay):
        return notes
    if overlay.spelling not in ("", formula := geometry.spellings[0]):
        notes.append(tr("{f} = {sum}.").format(f=overlay.spelling, sum=formula))
    if overlay.lacks_an_equation:
        notes.append(tr("There is no room for some equations."))
    if overlay.arrow and not overlay.is_to_scale:
        notes.append(tr("The arrow shows only the direction of w."))
    if geometry.layers - {"equations"} and study.settings.standardise:
        notes.append(tr("Right angles, lengths and w are measured after standardising."))
    elif geometry.layers - {"equations"} and not study.has_equal_scales:
        notes.append(tr("Right angles look correct only when both axes have the same scale."))
    return notes


def on_the_plane(study: Study) -> str:
    """Returns the notes on the slice and the scales, which are true of every panel of a grid."""
    notes = [] if study.slice.shows_all_features else [_on_the_slice(study), tr(_FAINTER)]
    has_one_scale = study.has_equal_scales or study.slice.is_line
    return sentences(*notes, "" if has_one_scale else tr("Each axis has its own scale."))


def _reading(solved: SolvedStudy, picture: OriginalPicture) -> str:
    if not (solved.trained and solved.trained.fits):
        return ""
    return TASK_PICTURES[solved.study.settings.task].reading(solved, picture)


def withheld_note(study: Study, picture: OriginalPicture) -> str:
    """Returns a short note that the regions are hidden, or "" if they are not.

    It is written in the picture itself, because not every figure has room for a caption.
    """
    is_wanted = study.shows("regions") or study.shows("boundary") or study.shows("shading")
    return (
        tr("Regions are hidden: they would be misleading.")
        if picture.is_withheld and is_wanted
        else ""
    )


def _on_the_background(solved: SolvedStudy, picture: OriginalPicture, for_print: bool) -> list[str]:
    """Returns notes on how well a slice's background matches the model, or on why it is hidden."""
    study, found, notes = solved.study, picture.agreement, []
    if found is None or not (picture.regions or picture.shading or withheld_note(study, picture)):
        return []
    counts = {"count": found.disagreeing, "total": found.total}
    if not found.misleads:
        if picture.only_rows is not None and (fit := solved.fit):
            note = tr("Only the points of {positive} and {negative} are shown.")
            negative, positive = fit.dataset.shown_class_names
            notes.append(note.format(positive=positive, negative=negative))
        note = tr(
            "Because it is only a slice, the background is wrong at {count:,} of {total:,} points."
        )
        if not study.settings.task.predicts:  # the colours show a component, and no prediction
            note = tr("The background is wrong for {count:,} of {total:,} points.")
            return [*notes, note.format(**counts)] if found.disagreeing else notes
        if not found.disagreeing:
            note = tr("The background matches the prediction for every point.")
        return [*notes, note.format(**counts)]
    note = tr("Regions are hidden, as they would be wrong for {count:,} of {total:,} points.")
    notes.append(note.format(**counts))
    has_pairs = solved.trained and len(solved.trained.machines) > 1
    if for_print or not study.settings.task.predicts:
        return notes
    if not study.view.slice.wants_a_fit or study.view.slice.through:
        return [*notes, tr("Try the fitted plane through the mean.")]
    if not study.slice.is_fitted:
        return [tr("The plane is being fitted to the model."), *notes]
    if has_pairs and study.view.pair is None:
        return [*notes, tr("Choose a pair of classes to see its regions.")]
    return notes


def _on_the_slice(study: Study) -> str:
    dataset, through = study.dataset, study.view.slice.through
    count = len(feature_columns(dataset, study.settings.task))
    note, name = (
        tr("This is a 2-D slice of {count:,} features, with the hidden ones at their means."),
        "",
    )
    if through is not None and len(through) == dataset.dimension:
        point = study.slice.point_at(through)
        name = "" if point is None else dataset.row_name(point)
        note = tr("This is a 2-D slice of {count:,} features, through point {name}.")
        if not name:
            note = tr("This is a 2-D slice of {count:,} features, through a chosen position.")
    elif study.slice.is_fitted:
        note = tr("This is a 2-D slice of {count:,} features, chosen to match the model.")
    elif study.slice.is_mixed:
        note = tr("This is a 2-D slice of {count:,} features, on the principal axes.")
    elif study.slice.hides_a_category:
        note = tr(
            "This is a 2-D slice of {count:,} features, with each hidden one at its mean or its"
            " most frequent value."
        )
    return note.format(count=count, name=name)


def _in_sight(places: Floats, window: Limits) -> int:
    return int(np.count_nonzero(Box(*window).holds(places)))


def _on_the_model(
    solved: SolvedStudy, picture: OriginalPicture, window: Limits, for_print: bool
) -> list[str]:
    study, trained = solved.study, solved.trained
    dataset, kind, notes = study.dataset, TASK_PICTURES[study.settings.task], []
    if (classes := study.settings.task.classes(dataset)) is not None:
        names = dataset.shown_class_names
        counts = np.bincount(classes[training_rows(dataset)], minlength=len(names))
        if np.count_nonzero(counts) < 2 < len(names):
            return [tr("There is no boundary until two classes have a training point.")]
        if np.count_nonzero(counts) < 2 == len(names):
            note = tr("There is no boundary until the class {name} has a point too.")
            if dataset.class_counts[counts.argmin()]:
                note = tr("There is no boundary until the class {name} has a training point.")
            return [note.format(name=names[counts.argmin()])]
    if picture.overlap:
        note = tr(
            "The convex hulls of both classes contain {point}, so no straight line separates the"
            " classes."
        )
        if study.slice.is_line:
            note = tr(
                "The ranges of both classes contain {point}, so no threshold separates the classes."
            )
        notes.append(note.format(point=coordinates(picture.overlap.common, window, study.slice)))
    elif len(picture.marks.blamed):
        notes.append(
            tr(
                "Diamonds mark conflicting points, which no hyperplane in this feature space can"
                " separate."
            )
        )
    if trained is None or not trained.fits:
        if kind.has_boundary:
            return notes or [tr("There is no solution, so no boundary is drawn.")]
        return [tr("There is no solution, so f(x) is not drawn.")]
    if len(trained.fits) == 1 and (flat := kind.on_a_flat_fit(trained.fits[0], picture)):
        return [*notes, flat]
    if not (study.shows("regions") or study.shows("boundary")):
        return notes
    notes += _on_the_detail(picture, window, for_print, study)
    if notes or not kind.has_boundary:
        return notes
    if len(trained.fits) > 1 and not picture.shows_one_pair:
        return _on_the_regions(study, picture) if study.shows("regions") else []
    if study.shows("boundary") and not _in_sight(picture.boundary.vertices, window):
        return [_on_no_boundary(study, picture, window)]
    return []


def _on_the_detail(
    picture: OriginalPicture, window: Limits, for_print: bool, study: Study
) -> list[str]:
    notes = []
    has_boundary = any(
        _in_sight(each.vertices, window) for each in (picture.boundary, picture.borders)
    )
    if picture.is_too_fine and study.shows("boundary") and not has_boundary:
        islands = tr(
            "No boundary is visible, because the regions around the points are too small to draw."
        )
        notes.append(islands if for_print else sentences(islands, tr("Zoom in to see them.")))
    elif picture.is_too_fine and for_print:
        notes.append(tr("Around some points, the details are too small to draw."))
    elif picture.is_too_fine:
        notes.append(
            tr("Around some points, the details are too small to draw. Zoom in to see them.")
        )
    if not (picture.shading or study.shows("regions")):
        return notes
    if picture.has_gaps:
        notes.append(tr("Where there is no colour, the formula has no value."))
    elif picture.has_plateau:
        notes.append(tr("Where there is no colour, f(x) is too close to 0 to tell its sign."))
    return notes


def _on_the_regions(study: Study, picture: OriginalPicture) -> list[str]:
    dataset = study.dataset
    present = np.flatnonzero(dataset.class_counts).tolist()
    absent = [dataset.shown_class_names[index] for index in present if index not in picture.regions]
    if not absent:
        return []
    names = tr(", ").join(absent[:NAMES_LISTED]) + ("…" if len(absent) > NAMES_LISTED else "")
    return [tr("These classes have no region in this view: {names}.").format(names=names)]


def _on_no_boundary(study: Study, picture: OriginalPicture, window: Limits) -> str:
    f, plane = picture.grid.function if picture.grid else None, study.slice
    has_one_scale = study.has_equal_scales or plane.is_line
    if isinstance(f, Hyperplane) and f.kernel.is_linear and plane.shows_inputs and has_one_scale:
        middle = np.array([[window.left + window.right, window.bottom + window.top]]) / 2
        distance = short(float(abs(f(middle)[0]) / np.hypot(*f.w)))
        note = tr("The boundary is outside this view, at a distance of {distance} from the centre.")
        return note.format(distance=distance)
    return tr("The boundary, if there is one, is outside this view.")


def on_the_points(study: Study, window: Limits) -> list[str]:
    places, notes = study.places, []
    if unseen := len(places) - _in_sight(places, window):
        note = tr("Points outside this view: {count:,} of {total:,}.")
        notes.append(note.format(count=unseen, total=len(places)))
    spreads = [float(np.ptp(column)) for column in places.T]
    if study.has_equal_scales and len(places) > 2 and 0 < FLATTENED * min(spreads) < max(spreads):
        note = tr("Both axes have the same scale, and {name} varies very little on that scale.")
        notes.append(note.format(name=study.slice.names[spreads.index(min(spreads))]))
    return notes
