import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.spatial.distance import cdist
from sklearn.datasets import load_breast_cancer, load_digits, make_classification
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from kernelstudio.learning.analysis.hulls import verdict
from kernelstudio.learning.arrays import EPSILON
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.kernels import gram
from kernelstudio.learning.kernels.distances import squared_distances
from kernelstudio.learning.kernels.kernels import Gaussian, Linear
from kernelstudio.learning.progress import Cancelled, unwatched
from kernelstudio.learning.qp import solver
from kernelstudio.learning.qp.smo import rounds, selection
from kernelstudio.learning.qp.starts import Start
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.solution import solve


def awkward(random):
    count, dimension = random.choice([1, 2, 15, 90, 260, 450]), random.choice([1, 2, 3, 6, 30])
    points = random.standard_normal((count, dimension))
    match random.integers(6):
        case 0:
            points = points[random.integers(1 + count // 3, size=count)]
        case 1:
            points = points.round()
        case 2:
            points += 1e6 + 1e3 * random.integers(2, size=(count, 1))
        case 3:
            points *= 10.0 ** random.integers(-4, 3, dimension)
    values = np.sin(points[:, 0]) + random.choice([0, 0.1, 2]) * random.standard_normal(count)
    values *= random.choice([0, 1, 1, 1, 1e3])
    weights = random.uniform(0.1, 3, count) if random.random() < 0.3 else None
    return points, values, weights


def assert_kkt(solution):
    """Asserts the KKT conditions, using kernel values that our code did not compute."""
    assert solution.status == "optimal"
    fit, dataset, values = solution.fit, solution.dataset, solution.settings.values
    c, bounds, points = fit.coefficients, fit.bounds, dataset.points
    if solution.settings.space == "polynomial":
        matrix = (values["gamma"] * points @ points.T + 1) ** values["degree"]
    else:
        power = 2 if solution.settings.space == "gaussian" else 1
        matrix = np.exp(-values["gamma"] * cdist(points, points) ** power)
    f = matrix @ c + fit.b
    tolerance = max(fit.tolerance, 10 * EPSILON * (matrix @ np.abs(c)).max())
    total, tube = 0, 0
    if solution.settings.model == "svr":
        low, high, gaps, tube = -bounds, bounds, dataset.values - f, values["epsilon"]
    elif solution.settings.model == "one-class":
        low, high, gaps, total = 0 * bounds, bounds, -f, values["nu"] * bounds.sum()
    else:
        y = dataset.labels
        low, high, gaps = np.minimum(y * bounds, 0), np.maximum(y * bounds, 0), y - f
    assert ((low <= c) & (c <= high)).all()
    assert abs(c.sum() - total) <= 1e-9 * max(np.abs(c).sum(), bounds.max())
    assert (gaps - np.where(c < 0, -tube, tube) <= 2 * tolerance)[c < high].all()
    assert (gaps - np.where(c > 0, tube, -tube) >= -2 * tolerance)[c > low].all()
    assert f == pytest.approx(fit.decision, abs=tolerance)


@pytest.mark.parametrize("model", ["soft", "svr", "one-class"])
@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("only", [None, Start.INTERIOR_POINT])
def test_awkward_tables_meet_the_kkt_conditions_cold_and_warm(model, seed, only, monkeypatch):
    if only:
        monkeypatch.setattr(solver, "cold_starts", lambda *_, **__: [only])
    random = np.random.default_rng(seed)
    points, targets, weights = awkward(random)
    classes = (targets > np.median(targets)) ^ (np.arange(len(points)) == 0)
    if model == "soft" and len(set(classes)) < 2:
        model = "one-class"
    dataset = Dataset(points, classes, values=targets, weights=weights)
    choices = {
        "C": [1e-3, 1, 30, 1e4],
        "gamma": [1e-6, 0.03, 0.3, 30],
        "epsilon": [0, 0.1, 5],
        "nu": [1e-3, 0.1, 0.5, 1],
    }
    values = {name: float(random.choice(each)) for name, each in choices.items()}
    settings = Settings(model, str(random.choice(["gaussian", "laplacian"])), values)
    assert_kkt(solution := solve(dataset, settings))
    for name in random.permutation([*choices, "move"]):
        if name == "move":
            dataset = dataset.moved([solution.fit.multipliers.argmax()], points[-1] + 0.1)
        else:
            settings = settings.with_values(**{name: float(random.choice(choices[name]))})
        assert_kkt(solution := solve(dataset, settings, previous=solution))


@pytest.mark.parametrize("dimension", [1, 2, 3, 40])
def test_distances_keep_their_digits_in_far_clusters_and_are_zero_between_equal_points(dimension):
    random = np.random.default_rng(0)
    points = random.standard_normal((150, dimension)) + 1e9 * random.integers(3, size=(150, 1))
    points[100:] = points[:50]
    exact = cdist(points, points, "sqeuclidean")
    assert squared_distances(points, points) == pytest.approx(exact, rel=1e-13, abs=0)


@pytest.mark.parametrize(
    ("shape", "settings", "peer"),
    [
        ((12_000, 8), Settings(values={"gamma": 0.1}), SVC(gamma=0.1)),
        (
            (8_000, 20),
            Settings("soft", "polynomial", {"gamma": 0.05, "degree": 3}),
            SVC(kernel="poly", gamma=0.05, coef0=1),
        ),
    ],
)
def test_more_points_than_a_whole_matrix_holds_are_solved_as_by_libsvm(shape, settings, peer):
    points, classes = make_classification(*shape, flip_y=0, class_sep=2, random_state=0)
    fit = solve(Dataset(points, classes), settings).fit
    theirs = peer.set_params(tol=1e-5).fit(points, classes).decision_function(points)
    assert fit.decision == pytest.approx(theirs, rel=1e-3, abs=1e-3)


@pytest.mark.parametrize("dimension", [2, 6])
@pytest.mark.parametrize("model", ["soft", "svr", "one-class"])
def test_more_free_variables_than_a_block_holds_are_solved(model, dimension, monkeypatch):
    """The limits are lowered, so that 500 points run the same code as 20,000 do."""
    for module, name, value in (
        (gram, "FULL_RANK_LIMIT", 150),
        (rounds, "FULL_RANK_LIMIT", 150),
        (rounds, "ONE_BLOCK", 100),
        (selection, "LARGEST_BLOCK", 250),
        (selection, "MOST_ENTERING", 100),
        (selection, "MANY_FREE", 240),
        (selection, "PATCH", 150),
    ):
        monkeypatch.setattr(module, name, value)
    random = np.random.default_rng(dimension)
    points, values = random.standard_normal((500, dimension)), random.standard_normal(500)
    chosen = {"C": 30, "gamma": 20 if dimension == 2 else 1.5, "nu": 0.01}
    solution = solve(
        Dataset(points, values > 0, values=values), Settings(model, "laplacian", chosen)
    )
    assert_kkt(solution)
    multipliers = solution.fit.multipliers
    assert np.count_nonzero((multipliers > 0) & (multipliers < solution.fit.bounds)) > 250
    assert solution.warm_start.members is None  # so the active-set method was not needed


@pytest.mark.parametrize("model", ["soft", "svr", "one-class"])
def test_a_narrow_kernel_is_solved_in_small_blocks(model, monkeypatch):
    monkeypatch.setattr(rounds, "ONE_BLOCK", 100)
    monkeypatch.setattr(rounds, "FIRST_WORK", 20_000)
    monkeypatch.setattr(selection, "NARROW_BLOCK", 200)
    sizes, square = [], gram.KernelGram.square
    monkeypatch.setattr(
        gram.KernelGram, "square", lambda *given: sizes.append(len(given[1])) or square(*given)
    )
    random = np.random.default_rng(0)
    points, values = random.standard_normal((900, 20)), random.standard_normal(900)
    chosen = Settings(model, values={"C": 10, "gamma": 0.25, "nu": 0.1})
    solution = solve(Dataset(points, values > 0.5, values=values), chosen)
    assert_kkt(solution)
    assert len(solution.fit.support_vectors) > 800 and max(sizes) <= 200


def test_rows_that_are_written_over_are_computed_again():
    points = np.random.default_rng(0).standard_normal((50, 3))
    matrix = gram.gram_of(Gaussian(), points, unwatched)
    for held in ([0, 1, 2, 3], [2, 7, 8], [0, 3, 8, 9, 10, 11]):
        matrix.hold_only(np.array(held))
    everything = np.arange(50)
    assert matrix.kept_rows().values.shape == (6, 50)
    assert np.array([*map(matrix.row, everything)]) == pytest.approx(Gaussian()(points, points))


def test_a_smooth_kernel_with_a_large_c_is_solved_through_a_factor(monkeypatch):
    guesses, guess = [], rounds.guess_from_factor
    monkeypatch.setattr(
        rounds, "guess_from_factor", lambda *given: guesses.append(guess(*given)) or guesses[-1]
    )
    dataset = PresetChoice("blobs", {"count": 1_600, "noise": 1.0}).dataset()
    assert_kkt(solve(dataset, Settings(values={"C": 1e5})))
    assert len(guesses) == 1 and guesses[0] is not None


def noisy_table(count, dimension, seed=0):
    random = np.random.default_rng(seed)
    points = random.standard_normal((count, dimension))
    values = np.sin(points[:, 0]) + points[:, 1] * points[:, 2] / 2 + random.normal(0, 0.3, count)
    return Dataset(points, values > 0, values=values)


@pytest.mark.parametrize(("model", "count"), [("svr", 560), ("svr", 900), ("soft", 2_000)])
def test_a_cubic_with_large_values_goes_to_the_interior_point_method(model, count):
    """Its 286 monomials are too many to be explicit, and SMO would need millions of steps."""
    settings = Settings(model, "polynomial", {"gamma": 1, "degree": 3, "C": 100})
    assert_kkt(solution := solve(dataset := noisy_table(count, 10), settings))
    assert solution.route[-1] == Start.INTERIOR_POINT

    assert_kkt(warm := solve(dataset, settings.with_values(gamma=3), previous=solution))
    assert warm.route.count(Start.SMO) <= 1


@pytest.mark.parametrize("model", ["soft", "svr", "one-class"])
@pytest.mark.parametrize("count", [150, 1_100])
@pytest.mark.parametrize("distance", [0, 6])
def test_wide_tables_meet_the_kkt_conditions_with_few_or_many_support_vectors(
    model, count, distance
):
    table = noisy_table(count, 90)
    points = table.points + distance * table.labels[:, None]
    values = table.labels if distance else table.values
    dataset = Dataset(points, table.classes, values=values)
    settings = Settings(model, values={"gamma": 0.01 / (1 + distance**2), "C": 3, "nu": 0.4})
    assert_kkt(solution := solve(dataset, settings))
    assert_kkt(solve(dataset, settings.with_values(gamma=0.02), previous=solution))


def test_a_symmetric_pattern_ties_on_its_axis():
    half = np.random.default_rng(0).uniform(0.1, 2, (80, 2))
    dataset = Dataset(np.vstack([half, half * [-1, 1]]), np.repeat([0, 1], 80))
    fit = solve(dataset, Settings(values={"C": 10, "gamma": 200})).fit
    assert abs(fit.b) <= fit.rounding < 1e-8


def test_ten_thousand_rows_report_their_progress_and_can_be_cancelled():
    def progress(share):
        if share and share > 0.01:
            raise Cancelled

    dataset = Dataset(*make_classification(10_000, 20, random_state=0))
    with pytest.raises(Cancelled):
        solve(dataset, Settings(values={"gamma": 0.05}), progress=progress)


def tables():
    points, classes = load_breast_cancer(return_X_y=True)
    yield from ((points, classes), (scale(points), classes), (points[:, :20], classes))
    points, classes = load_digits(return_X_y=True)
    yield from ((points, classes == 8), (points, classes == 0), (scale(points), classes % 2))
    random = np.random.default_rng(0)
    for count, dimension in ((30, 200), (110, 60), (125, 60), (140, 60), (300, 60), (30, 12)):
        yield random.standard_normal((count, dimension)), random.integers(2, size=count)


@pytest.mark.parametrize(("points", "classes"), list(tables()))
def test_separability_in_many_features_agrees_with_a_linear_programme(points, classes):
    dataset = Dataset(points, classes)
    rows = dataset.labels[:, None] * np.column_stack([scale(points), np.ones(len(points))])
    truth = linprog(np.zeros(rows.shape[1]), -rows, -np.ones(len(rows)), bounds=(None, None))
    found = verdict(dataset, Linear(), None, unwatched)
    assert found.is_separable is truth.success
    if not truth.success:
        assert found.witness.min() >= 0 and found.witness.sum() == pytest.approx(2)
        assert found.witness @ rows == pytest.approx(0, abs=1e-9)
