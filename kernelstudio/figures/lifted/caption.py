"""What kind of picture the lifted view is, and what must be known to read it."""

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
        yield tr("The kernel is indefinite, so it has no feature space.")
    # Only two of many features keep the user's units, as they have in the original space.
    is_scaled = embedding.is_feature_space or embedding.inputs.lie_on_a_sheet
    if solved.trained and solved.trained.scaler and (is_scaled or solved.study.slice.is_mixed):
        yield tr("The inputs are standardised.")
    if embedding.knee:
        yield tr("Beyond the margins, the vertical axis is logarithmic.")
    elif embedding.is_feature_space and (embedding.names[2] or not geometry.box.has_true_floor):
        yield from _scale(embedding, geometry.box, has_target=is_regression)
    if solved.study.view.hides_answer:
        yield tr("The answer is hidden.")
    elif task.predicts:
        yield from _plane(solved, embedding, geometry)
    if not solved.study.shows("sheet"):
        return
    if picture.is_too_fine and embedding.inputs.is_line:
        yield tr("The curve has detail too fine to draw.")
    elif picture.is_too_fine:
        yield tr("The sheet has detail too fine to draw.")


def _plane(solved: SolvedStudy, embedding: Embedding, geometry: Geometry) -> Iterator[str]:
    task, fit, is_planar = solved.study.settings.task, solved.fit, embedding.is_planar
    if geometry.overlap and is_planar:
        yield tr("The classes' hulls share a point, so no straight line separates them.")
    elif geometry.overlap:
        yield tr("The classes' hulls share a point, so no plane separates them.")
    elif fit is None:
        if not embedding.is_feature_space or not solved.solution:
            return
        if solved.solution.status is Status.NEEDS_TWO_CLASSES:
            yield tr("A plane needs points of both classes.")
        elif solved.solution.status is not Status.NEEDS_POINTS:
            yield tr("There is no solution, so there is no plane.")
    elif geometry.plane is None:
        if fit.is_flat and not task.has_target:
            yield tr("w = 0, so there is no plane.")
    elif not solved.study.shows("plane"):
        return
    elif not len(geometry.sections[0]):
        yield tr("The plane lies outside the box.")
    elif task.has_target:
        return
    elif embedding.kind is EmbeddingKind.SURFACE:
        yield tr("The line is f = 0.") if is_planar else tr("The plane is f = 0.")
    elif not embedding.names[2] and is_planar:
        yield tr("The boundary is a point here, drawn as a line.")
    elif not embedding.names[2]:
        yield tr("The plane is a line here, drawn as a wall.")
    elif embedding.origin is not None and is_planar:
        yield tr("The line parts the inliers from the origin.")
    elif embedding.origin is not None:
        yield tr("The plane parts the inliers from the origin.")


def _regression(embedding: Embedding) -> str:
    if embedding.projection:
        text = tr("f is a plane over a projection of feature space ({share}% of its variance).")
        if embedding.plane is None:
            text = tr("The target over a projection of feature space ({share}% of its variance).")
        share = _percent(embedding.projection.variance_kept)
        return text.format(share="≈ " * embedding.projection.is_sampled + share)
    if embedding.is_feature_space and embedding.plane:
        if embedding.is_planar:
            return tr("f is a straight line over the one feature. The height is the target.")
        return tr("f is a plane over the exact features. The height is the target.")
    if embedding.is_feature_space:
        return tr("The target over the exact features.")
    if embedding.inputs.lie_on_a_sheet:
        return tr("f(x) over the inputs, with each point at the height of its target.")
    return tr("Each target against its prediction f(x), as a surface needs two features.")


def _kind(solved: SolvedStudy, embedding: Embedding) -> str:
    kind, inputs = embedding.kind, embedding.inputs
    if kind is EmbeddingKind.LIFT and inputs.is_line:
        return tr("Explicit lift: each point of the number line rises to its height h.")
    if kind is EmbeddingKind.LIFT:
        return tr("Explicit lift: each point rises to its height h.")
    if kind is EmbeddingKind.FEATURE_MAP:
        if all(embedding.names):
            return tr("Exact feature map: the axes are the three features.")
        if all(embedding.names[:2]) and solved.study.shows("sheet"):
            return tr("Exact feature map: there are two features, so the sheet is flat.")
        return tr("Exact feature map: each axis is a feature.")
    if kind is EmbeddingKind.COMPONENTS:
        return tr("The points in their leading principal components.")
    if projection := embedding.projection:
        if projection.is_sampled:
            text = tr("Projection of feature space, keeping about {share}% of the variance.")
        else:
            text = tr("Projection of feature space, keeping {share}% of the variance.")
        return text.format(share=_percent(projection.variance_kept))
    if kind is EmbeddingKind.SURFACE:
        if not inputs.lie_on_a_sheet:
            text = tr("Each point's own {name}, over its place in a slice of the inputs.")
        elif not solved.study.settings.task.predicts:
            text = tr("The height is the component {name}, over the inputs.")
        elif inputs.is_line:
            text = tr("The number line, bent to the height {name}.")
        else:
            text = tr("Decision surface: the height is {name}, not a feature.")
        return text.format(name=embedding.names[2])
    if solved.study.view.hides_answer:
        return tr("The inputs.")
    if solved.solution and solved.solution.status is Status.NEEDS_TWO_CLASSES:
        return tr("The inputs. With points of both classes, they rise to f(x).")
    if solved.fit:
        return tr("The inputs. Their features are too large to draw.")
    return tr("The inputs. There is no solution, so there is no surface to show.")


def _percent(share: float) -> str:
    """100 only if nothing is lost."""
    return short(100 * share, 2) if share < 0.995 else "100" if share > 1 - 1e-9 else "> 99"


def _scale(embedding: Embedding, box: Cuboid, *, has_target: bool) -> Iterator[str]:
    """A target has units of its own, so its height has no true scale."""
    stretch = box.stretch
    factor = short(max(stretch, 1 / stretch), 2)
    if not box.has_true_floor:
        yield tr("Each axis has a scale of its own.")
    elif has_target:
        return
    elif embedding.is_planar and not embedding.keeps_inputs:  # a flat plot, where nothing rises
        yield _scale_of_a_flat_plot(factor, stretch)
    elif factor == "1":
        yield tr("Heights are true to scale.")
    elif stretch > 1:
        yield tr("Heights are stretched {factor}×.").format(factor=factor)
    else:
        yield tr("Heights are shrunk {factor}×.").format(factor=factor)


def _scale_of_a_flat_plot(factor: str, stretch: float) -> str:
    if factor == "1":
        return tr("Both axes have the same scale.")
    if stretch > 1:
        return tr("The vertical axis is stretched {factor}×.").format(factor=factor)
    return tr("The vertical axis is shrunk {factor}×.").format(factor=factor)
