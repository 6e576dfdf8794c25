"""What kind of picture the lifted view is, and what must be known to read it."""

from collections.abc import Iterator

from kernelstudio.figures.lifted.cuboid import Cuboid
from kernelstudio.figures.lifted.embedding import Embedding, EmbeddingKind
from kernelstudio.figures.lifted.geometry import LiftedPicture
from kernelstudio.i18n import sentences, tr
from kernelstudio.learning.models.model import Status
from kernelstudio.numerals import short
from kernelstudio.scene import Scene


def caption(scene: Scene, picture: LiftedPicture) -> str:
    return sentences(*_sentences(scene, picture))


def _sentences(scene: Scene, picture: LiftedPicture) -> Iterator[str]:
    embedding, geometry, classifier = picture.embedding, picture.geometry, scene.classifier
    yield _kind(scene, embedding)
    if embedding.is_feature_space and embedding.names[2]:
        yield _scale(geometry.box)
    if geometry.overlap:
        yield tr("The classes' hulls share a point, so no plane separates them.")
    elif classifier and classifier.is_flat:
        yield tr("w = 0, so there is no plane.")
    elif geometry.plane and not len(geometry.sections[0]):
        yield tr("The plane lies outside the box.")
    elif geometry.plane and not embedding.names[2]:
        yield tr("The plane is a line here, drawn as a wall.")
    elif geometry.plane and embedding.kind is EmbeddingKind.SURFACE:
        yield tr("The plane is f = 0.")
    elif classifier is None and embedding.is_feature_space:
        if scene.study.dataset.has_two_classes:
            yield tr("There is no solution, so there is no plane.")
        else:
            yield tr("A plane needs points of both classes.")
    if picture.is_too_fine:
        yield tr("The sheet has detail too fine to draw.")


def _kind(scene: Scene, embedding: Embedding) -> str:
    if embedding.kind is EmbeddingKind.LIFT:
        return tr("Explicit lift: each point rises to its height z.")
    if embedding.kind is EmbeddingKind.FEATURE_MAP:
        if embedding.names[2]:
            return tr("Exact feature map: the axes are the three features.")
        return tr("Exact feature map: there are two features, so the sheet is flat.")
    if projection := embedding.projection:
        if projection.is_sampled:
            text = tr("Projection of feature space, keeping about {share}% of the variance.")
        else:
            text = tr("Projection of feature space, keeping {share}% of the variance.")
        return text.format(share=_percent(projection.variance_kept))
    if embedding.kind is EmbeddingKind.SURFACE and embedding.is_indefinite:
        return tr("Decision surface f(x). The kernel is indefinite, so it has no feature space.")
    if embedding.kind is EmbeddingKind.SURFACE:
        return tr("Decision surface: the height is f(x), not a feature.")
    if embedding.is_indefinite:
        return tr("The plane of inputs. The kernel is indefinite, so it has no feature space.")
    if scene.solution and scene.solution.status is Status.NEEDS_TWO_CLASSES:
        return tr("The plane of inputs. With points of both classes, it becomes a surface.")
    return tr("The plane of inputs. There is no solution, so there is no surface to show.")


def _percent(share: float) -> str:
    """100 only if nothing is lost."""
    return short(100 * share, 2) if share < 0.995 else "100" if share > 1 - 1e-9 else "> 99"


def _scale(box: Cuboid) -> str:
    if not box.has_true_floor:
        return tr("Each axis has a scale of its own.")
    stretch = box.stretch
    factor = short(max(stretch, 1 / stretch), 2)
    if factor == "1":
        return tr("Heights are true to scale.")
    if stretch > 1:
        return tr("Heights are stretched {factor}×.").format(factor=factor)
    return tr("Heights are shrunk {factor}×.").format(factor=factor)
