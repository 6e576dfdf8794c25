import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.decomposition import KernelPCA

from kernelstudio.learning.analysis.projection import LANDMARKS, project
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.kernels.kernels import Gaussian, grid_points
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.solution import solve

SETTINGS = {
    "gaussian": Settings(values={"C": 10, "gamma": 2}),
    "laplacian": Settings(space="laplacian"),
    "cubic": Settings(space="polynomial", values={"degree": 3}),
    "perceptron": Settings("perceptron"),
}


def projected(dataset, settings, previous=None, **options):
    solution = solve(dataset, settings)
    return solution, project(
        solution.kernel, dataset.points, solution.classifier, previous, **options
    )


def moons(count):
    return PresetChoice("moons", {"count": count}).dataset()


def centred(gram):
    return gram - gram.mean(axis=0) - gram.mean(axis=1)[:, None] + gram.mean()


@pytest.mark.parametrize("count", [60, 3 * LANDMARKS])
@pytest.mark.parametrize("name", SETTINGS)
def test_the_projection_is_orthogonal_so_what_it_leaves_out_is_a_gram_matrix(name, count):
    dataset = moons(count)
    solution, projection = projected(dataset, SETTINGS[name])
    gram = centred(solution.kernel(dataset.points, dataset.points))
    shown = projection.points - projection.points.mean(axis=0)
    eigenvalues = np.linalg.eigvalsh(gram - shown @ shown.T)
    assert eigenvalues[0] > -1e-9 * np.trace(gram)
    # Orthonormal axes, and not merely short ones, are reproduced by K: Yᵀ K⁺ Y = I.
    inverse = np.linalg.pinv(gram, rcond=1e-13, hermitian=True)
    assert shown.T @ inverse @ shown == pytest.approx(np.eye(3), abs=1e-3)
    exact = (shown**2).sum() / np.trace(gram)
    assert projection.variance_kept == pytest.approx(exact, abs=0.03 if count > 60 else 1e-9)


@pytest.mark.parametrize("name", ["gaussian", "laplacian", "cubic"])
def test_the_margin_keeps_its_true_width(name):
    dataset = moons(80)
    settings = Settings("hard", SETTINGS[name].space, SETTINGS[name].values)
    solution, projection = projected(dataset, settings)
    weights = solution.classifier.multipliers * dataset.labels
    norm = np.sqrt(weights @ solution.kernel(dataset.points, dataset.points) @ weights)
    heights = projection.points[:, 2]
    gap = heights[dataset.labels > 0].min() - heights[dataset.labels < 0].max()
    assert gap == pytest.approx(2 / norm, rel=1e-5)


def test_the_axes_across_keep_as_much_as_kernel_pca_of_what_w_leaves():
    dataset = moons(120)
    solution, projection = projected(dataset, SETTINGS["gaussian"])
    heights = projection.points[:, 2]
    left = solution.kernel(dataset.points, dataset.points) - np.outer(heights, heights)
    theirs = KernelPCA(2, kernel="precomputed").fit_transform(left)
    assert pdist(projection.points[:, :2]) == pytest.approx(pdist(theirs), abs=1e-7)


def test_without_a_w_the_axes_are_three_principal_components():
    points = moons(90).points * [1, 1.7]
    projection = project(Gaussian(0.3), points, None)
    theirs = KernelPCA(3, kernel="rbf", gamma=0.3).fit_transform(points)
    assert projection.norm is None
    assert pdist(projection.points) == pytest.approx(pdist(theirs), abs=1e-7)


@pytest.mark.parametrize("name", SETTINGS)
def test_the_sheet_passes_through_the_points(name):
    xs, ys = np.array([-1.0, 0.2, 0.9, 2.0]), np.array([-0.5, 0.1, 1.0])
    dataset = moons(2 * LANDMARKS).moved(range(12), grid_points(xs, ys))
    _, projection = projected(dataset, SETTINGS[name])
    nodes = projection.on_grid(xs, ys).reshape(3, -1).T
    assert nodes == pytest.approx(projection.points[:12], abs=1e-7)


@pytest.mark.parametrize("is_draft", [True, False])
@pytest.mark.parametrize("preset", ["circles", "checkerboard", "noisy-xor"])
def test_the_axes_neither_flip_nor_swap_as_a_point_goes_round(preset, is_draft):
    # These patterns are symmetric, so their leading components are all but tied.
    dataset = PresetChoice(preset, {"count": 96}).dataset()
    _, last = projected(dataset, Settings())
    for angle in np.linspace(0, 2 * np.pi, 40):
        dataset = dataset.moved([0], [[1.2 * np.cos(angle), 1.2 * np.sin(angle)]])
        _, now = projected(dataset, Settings(), last, is_draft=is_draft)
        before, after = last.points[1:, :2], now.points[1:, :2]
        assert np.linalg.norm(after - before) < 0.25 * np.linalg.norm(before)
        last = now
    assert last.variance_kept > 0.95 * projected(dataset, Settings())[1].variance_kept


def test_adding_a_point_to_a_large_set_leaves_the_picture():
    dataset = PresetChoice("circles", {"count": 1000}).dataset()
    _, before = projected(dataset, Settings())
    _, after = projected(dataset.added([[1.0, 0.1]], 0), Settings(), before, is_draft=True)
    assert after.points[:-1] == pytest.approx(before.points, abs=0.03)


@pytest.mark.parametrize("points", [[[1, 2]], [[0, 0], [1, 1]], [[3, 3]] * 5, [[0, 0], [1e-9, 0]]])
def test_a_few_points_keep_their_distances_and_no_rounding_is_blown_up(points):
    points = np.array(points, dtype=float)
    projection = project(Gaussian(), points, None)
    true = np.sqrt(2 - 2 * np.exp(-pdist(points, "sqeuclidean")))
    assert pdist(projection.points) == pytest.approx(true, abs=1e-7)
    assert projection.variance_kept == pytest.approx(1)
