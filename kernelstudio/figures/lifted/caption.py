"""The lifted view's caption, which says what kind of picture it is and how to read it."""

from collections.abc import Iterator

from kernelstudio.figures.lifted.cuboid import Cuboid
from kernelstudio.figures.lifted.embedding import Embedding, EmbeddingKind
from kernelstudio.figures.lifted.geometry import Geometry, LiftedPicture
from kernelstudio.i18n import sentences, tr
from kernelstudio.learning.models.model import Status
from kernelstudio.numerals import short
from kernelstudio.solved_study import SolvedStudy


def caption(solved: SolvedStudy, picture: LiftedPicture) -> str:
    return sentences(*_sentences(solved, picture))


def _sentences(solved: SolvedStudy, picture: LiftedPicture) -> Iterator[str]:
    embedding, geometry, task = picture.embedding, picture.geometry, solved.study.settings.task
    is_regression = task.has_target and embedding.kind is not EmbeddingKind.FLAT
    yield _regression(embedding) if is_regression else _kind(solved, embedding)
    if embedding.is_indefinite:
        yield tr("This is not a valid kernel, so it has no feature space.")
    # A picture of two features out of many keeps the user's units, as the original view does.
    is_scaled = embedding.is_feature_space or embedding.inputs.lie_on_a_sheet
    if solved.trained and solved.trained.scaler and (is_scaled or solved.study.slice.is_mixed):
        yield tr("The original features are standardised.")
    if embedding.knee:
        yield tr("Beyond the margin, heights are logarithmic.")
    elif embedding.is_feature_space and (embedding.names[2] or not geometry.box.has_true_floor):
        yield from _scale(embedding, geometry.box, has_target=is_regression)
    if solved.study.view.hides_answer:
        yield tr("The answer is hidden.")
    elif task.predicts:
        yield from _plane(solved, embedding, geometry)
    if not solved.study.shows("sheet"):
        return
    if embedding.kind is EmbeddingKind.COMPONENTS and geometry.sheet:
        yield tr("The grey shape is the original space after the lift.")
    if picture.is_too_fine and embedding.inputs.is_line:
        yield tr("Some details of the curve are too small to draw.")
    elif picture.is_too_fine:
        yield tr("Some details of the surface are too small to draw.")


def _plane(solved: SolvedStudy, embedding: Embedding, geometry: Geometry) -> Iterator[str]:
    task, fit, is_planar = solved.study.settings.task, solved.fit, embedding.is_planar
    if geometry.overlap and is_planar:
        yield tr("The convex hulls overlap, so no straight line separates the classes.")
    elif geometry.overlap:
        yield tr("The convex hulls overlap, so no plane separates the classes.")
    elif fit is None:
        if not embedding.is_feature_space or not solved.solution:
            return
        if solved.solution.status is Status.NEEDS_TWO_CLASSES:
            yield tr("There is no plane until both classes have a point.")
        elif solved.solution.status is not Status.NEEDS_POINTS:
            yield tr("There is no solution, so there is no plane.")
    elif geometry.plane is None:
        if fit.is_flat and not task.has_target:
            yield tr("w = 0, so there is no plane.")
    elif not solved.study.shows("plane"):
        return
    elif not len(geometry.sections[0]):
        yield tr("The plane lies outside this view.")
    elif task.has_target:
        return
    elif embedding.kind is EmbeddingKind.SURFACE:
        yield tr("The line is at f(x) = 0.") if is_planar else tr("The plane is at f(x) = 0.")
    elif not embedding.names[2] and is_planar:
        yield tr("The boundary is a single point, and is drawn as a line.")
    elif not embedding.names[2]:
        yield tr("The boundary is a line, and is drawn as a vertical plane.")
    elif embedding.origin is not None and is_planar:
        yield tr("The line separates the inliers from the origin.")
    elif embedding.origin is not None:
        yield tr("The plane separates the inliers from the origin.")


def _regression(embedding: Embedding) -> str:
    if embedding.projection:
        text = tr(
            "The floor is a projection of feature space that keeps {share}% of the variance. The"
            " height is the target, and f(x) is a plane."
        )
        if embedding.plane is None:
            text = tr(
                "The floor is a projection of feature space that keeps {share}% of the variance."
                " The height is the target."
            )
        share = _percent(embedding.projection.variance_kept)
        return text.format(share="≈ " * embedding.projection.is_sampled + share)
    if embedding.is_feature_space and embedding.plane:
        if embedding.is_planar:
            return tr("The height is the target. There is one feature, so f(x) is a straight line.")
        return tr(
            "The height is the target, and the other axes are features. Here f(x) is a plane."
        )
    if embedding.is_feature_space:
        return tr("The height is the target, and each other axis is a feature.")
    if embedding.inputs.lie_on_a_sheet:
        return tr("The height shows f(x) for every input, and the target for each point.")
    return tr(
        "Each target is plotted against its prediction f(x), because there are too many"
        " features to draw a surface."
    )


def _kind(solved: SolvedStudy, embedding: Embedding) -> str:
    kind, inputs = embedding.kind, embedding.inputs
    if kind is EmbeddingKind.LIFT and inputs.is_line:
        return tr("The lift raises each point of the number line to the height h.")
    if kind is EmbeddingKind.LIFT:
        return tr("The lift raises each point to the height h.")
    if kind is EmbeddingKind.FEATURE_MAP:
        if all(embedding.names):
            return tr("This is the feature space. Its three features are the axes.")
        if all(embedding.names[:2]) and solved.study.shows("sheet"):
            return tr(
                "This is the feature space. It has only two features, so the points have no height."
            )
        return tr("This is the feature space. Each axis is a feature.")
    if kind is EmbeddingKind.COMPONENTS:
        return tr("Each axis is a principal component.")
    if projection := embedding.projection:
        if projection.is_sampled:
            text = tr("This projection of feature space keeps about {share}% of the variance.")
        else:
            text = tr("This projection of feature space keeps {share}% of the variance.")
        return text.format(share=_percent(projection.variance_kept))
    if kind is EmbeddingKind.SURFACE:
        if not inputs.lie_on_a_sheet:
            text = tr("The height is {name}, above each point's place in the slice.")
        elif not solved.study.settings.task.predicts:
            text = tr("The height is the principal component {name}.")
        elif inputs.is_line:
            text = tr("Each point of the number line is raised to the height {name}.")
        else:
            text = tr("The height is the decision value {name}, not a feature.")
        return text.format(name=embedding.names[2])
    if solved.study.view.hides_answer:
        return tr("The points are not lifted.")
    if solved.solution and solved.solution.status is Status.NEEDS_TWO_CLASSES:
        return tr("When both classes have a point, the points will rise to the height f(x).")
    if solved.fit:
        return tr("The points are not lifted, because their features are too large to draw.")
    return tr("There is no solution, so there is no surface to show.")


def _percent(share: float) -> str:
    """Formats a share as a percentage, which is "100" only if nothing is lost."""
    return short(100 * share, 2) if share < 0.995 else "100" if share > 1 - 1e-9 else "> 99"


def _scale(embedding: Embedding, box: Cuboid, *, has_target: bool) -> Iterator[str]:
    """Yields the sentence about the scales of the axes.

    A target has its own units, so nothing is said about the scale of its height.
    """
    stretch = box.stretch
    factor = short(max(stretch, 1 / stretch), 2)
    if not box.has_true_floor:
        yield tr("Each axis has its own scale.")
    elif has_target:
        return
    elif factor != "1" and stretch > 1:
        yield tr("The vertical axis is stretched {factor} times.").format(factor=factor)
    elif factor != "1":
        yield tr("The vertical axis is compressed {factor} times.").format(factor=factor)
    elif embedding.is_planar and not embedding.keeps_inputs:
        yield tr("Both axes have the same scale.")
