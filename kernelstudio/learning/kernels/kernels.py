"""The built-in kernels κ(x, z), with scikit-learn's parameter names."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations_with_replacement
from typing import ClassVar, NamedTuple, Self

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.i18n import tr, tr_noop
from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.kernels.decay import LEAST_EXPONENT, DecayRows, decay_against, decayed
from kernelstudio.learning.kernels.distances import squared_distances, squared_distances_to
from kernelstudio.learning.parameters import Parameter
from kernelstudio.learning.progress import Progress
from kernelstudio.numerals import SUPERSCRIPTS, exact

GAMMA = Parameter(
    "gamma", "γ", 1.0, (1e-3, 1e4), (1e-30, 1e30), "log",
    tr_noop(
        "A higher γ makes the kernel change faster from place to place, so the boundary can bend"
        " more sharply."
    ),
)  # fmt: skip
BANDWIDTH = Parameter(
    "bandwidth", "σ", 0.5**0.5, (0.007, 22), (1e-15, 1e14), "log",
    tr_noop(
        "σ is the width of the Gaussian kernel. It sets γ = 1/(2σ²), so a higher σ gives a"
        " smoother boundary."
    ),
)  # fmt: skip
DEGREE = Parameter(
    "degree", tr_noop("Degree"), 2, (1, 10), (1, 20), "integer",
    tr_noop(
        "A higher degree adds higher powers of the features, so the boundary can have more bends."
    ),
)  # fmt: skip
COEF0 = Parameter(
    "coef0", "coef0", 1.0, (-5, 5), (-1e15, 1e15), "linear",
    tr_noop(
        "coef0 is the constant in the kernel's formula. A higher coef0 gives the low powers more"
        " weight. Below 0, the kernel may not be valid."
    ),
)  # fmt: skip

# Kernel values computed at a time: few enough to stay in the processor's cache.
BLOCK_SIZE = 1 << 15
# With more monomials than this, a polynomial is quicker to solve through κ. The plane has 231.
MONOMIAL_LIMIT = 256
# How much faster a Gaussian's grid is, as one matrix product, than the same count of exponentials.
GAUSSIAN_SPEED_UP = 40


def gamma_of(bandwidth: float) -> float:
    """Returns the Gaussian kernel's γ = 1/(2σ²) for the bandwidth σ."""
    return (1 / bandwidth) ** 2 / 2


def grid_points(xs: Floats, ys: Floats) -> Floats:
    """Returns a grid's nodes as rows (x1, x2), in the order of an array of shape (len(ys),
    len(xs)).
    """
    return np.column_stack([np.tile(xs, len(ys)), np.repeat(ys, len(xs))])


def block_rows(z: Floats) -> int:
    """Returns how many rows of κ against these points to compute at a time.

    With many features, a matrix product is efficient only for a few dozen rows or more.
    """
    return max(1, BLOCK_SIZE // max(1, len(z)), min(32, z.shape[1] - 2))


def in_plane(x: Floats) -> tuple[Floats, Floats]:
    """Returns x1 and x2 of each point. On a number line, x2 is 0."""
    return x[:, 0], x[:, 1] if x.shape[1] > 1 else np.zeros_like(x[:, 0])


def in_plane_source(dimension: int) -> str:
    """Returns a line for a Python script that does to X what `in_plane` does."""
    return "x1, x2 = X.T" if dimension > 1 else "x1, x2 = X[:, 0], np.zeros(len(X))"


class PlaneSum(NamedTuple):
    """The sum Σⱼ weightⱼ κ(x, centreⱼ) on the plane x = origin + u·axes[0] + v·axes[1]."""

    centres: Floats
    weights: Floats
    origin: Floats
    axes: Floats


@dataclass(frozen=True)
class Kernel(ABC):
    """A kernel κ(x, z). A subclass declares its `parameters`, and has a field for each of them."""

    name: ClassVar[str]
    title: ClassVar[str]
    tex: ClassVar[str]
    parameters: ClassVar[tuple[Parameter, ...]] = ()
    # A kernel that the user types is built with a `formula` field as well.
    is_typed: ClassVar[bool] = False
    # Whether it is offered as an explicit map φ, and not as a formula for κ.
    is_lift: ClassVar[bool] = False
    # Whether φ(x) = x, so that feature space is the original space.
    is_linear: ClassVar[bool] = False
    # Whether φ(x) begins with x itself, so that whatever a line separates, it separates too.
    keeps_inputs: ClassVar[bool] = False
    # If γ sets a width, κ depends on γ·‖x − z‖ to this power. Otherwise γ multiplies x·z.
    distance_power: ClassVar[int] = 0
    # Whether its width may be given as σ too, with γ = 1/(2σ²).
    has_bandwidth: ClassVar[bool] = False
    # Whether φ has infinitely many components.
    has_endless_features: ClassVar[bool] = False
    # Whether each component of φ is a polynomial, which long decimals evaluate without rounding.
    has_polynomial_features: ClassVar[bool] = False
    # Whether it separates any labelling of distinct points.
    is_universal: ClassVar[bool] = False
    # Whether its features are the user's own to see, so that w is reported in them.
    reports_w: ClassVar[bool] = True
    # Whether it is written in x1 and x2, and so takes no more features. On a line, x2 is 0.
    needs_plane: ClassVar[bool] = False
    # Its names in scikit-learn and in LIBSVM's files, where they have it.
    sklearn_name: ClassVar[str] = ""
    libsvm_name: ClassVar[str] = ""
    # Its matrix for the rows of X and Z, with each parameter's name in braces.
    numpy: ClassVar[str]

    @abstractmethod
    def __call__(self, x: Floats, z: Floats) -> Floats:
        """Returns the matrix of κ(xᵢ, zⱼ)."""

    @abstractmethod
    def diagonal(self, x: Floats) -> Floats:
        """Returns κ(xᵢ, xᵢ) for each point."""

    def against(self, z: Floats) -> Callable[[Floats], Floats]:
        """Returns the kernel's matrix as a function of x alone, for many calls with the same z."""
        return lambda x: self(x, z)

    def decay_rows(self, z: Floats) -> DecayRows | None:
        """Returns what a compiled loop needs to compute rows against z, or None if no loop can."""
        return None

    @property
    def is_mercer(self) -> bool:
        """Whether theory guarantees a feature space. If not, only the Gram matrix can tell."""
        return True

    def features(self, x: Floats) -> Floats | None:
        """Returns φ(x) as rows, or None unless φ is known and has finitely many components."""
        return None

    def highest_rank(self, dimension: int) -> float:
        """Returns a bound on the rank of the Gram matrix, for points with this many features."""
        return math.inf

    def feature_terms(self, dimension: int = 2) -> list[tuple[float, str]]:
        """Returns each component of a finite φ as a factor and a name, such as (√2, "x1·x2")."""
        return [(1.0, f"x{number}") for number in range(1, dimension + 1)]

    def feature_centre(self, points: Floats, features: Floats) -> Floats:
        """Returns a central place among the features, which have a column for each point.

        The solver measures the features from this place, so that it loses fewer digits.
        """
        mean: Floats = np.add.reduce(features, 1) / len(points)
        return mean

    def rounding_scale(self, points: Floats) -> Floats | float:
        """Returns the size of coordinate that determines the rounding error in φ.

        It is infinite if φ in double precision may give different points the same features.
        """
        return float(np.abs(points).max())

    def norms(self, x: Floats) -> Floats | None:
        """Returns a number n(x) for each point with |κ(x, z)| ≤ n(x)·n(z), or None if none is
        known.
        """
        return np.sqrt(self.diagonal(x)) if self.is_mercer else None

    def reach(self, least: float) -> float:
        """Returns a distance between x and z beyond which |κ| is below `least`."""
        return math.inf

    def fitted(self, points: Floats) -> Self:
        """Returns this kernel with any values that it takes from the points, such as their mean."""
        return self

    @property
    def arguments(self) -> dict[str, str]:
        """Each parameter's value, as a script or a file writes it."""
        return {each.name: exact(getattr(self, each.name)) for each in self.parameters}

    @property
    def formula_with_values(self) -> str:
        """The formula as a user would type it, with the parameters' values. It is empty if `tex` is
        enough.
        """
        return ""

    def as_polynomial(self) -> "Polynomial | None":
        """Returns the same κ as a polynomial kernel, or None if it is not one."""
        return None

    def as_libsvm(self) -> "Kernel | None":
        """Returns the same κ as a kernel that LIBSVM has, or None if there is none."""
        return self if self.libsvm_name else self.as_polynomial()

    def lift_source(self, dimension: int) -> list[str]:
        """Returns the lines of Python that define `lift(X)`, if this kernel is a lift."""
        return []

    def source(self, dimension: int) -> list[str]:
        """Returns the lines of Python that define `kernel(X, Z)` for this many features."""
        return ["def kernel(X, Z):", f"    return {self.numpy.format(**self.arguments)}", ""]

    def check(self, points: Floats, checked: Floats, progress: Progress) -> None:
        """Raises InputError if the kernel does not suit `points`. The `checked` points passed
        before.
        """
        if self.needs_plane and points.shape[1] > 2:
            message = tr(
                "“{name}” needs two features, but there are {count:,}. Choose two features."
            )
            raise InputError(message.format(name=tr(self.title), count=points.shape[1]))

    def matrix(self, points: Floats, progress: Progress) -> Floats:
        """Returns the whole Gram matrix, which it computes in steps that can be cancelled."""
        gram, rows = np.empty((len(points),) * 2), block_rows(points)
        values_at = self.against(points)
        for start in range(0, len(points), rows):
            progress(None)
            gram[start : start + rows] = values_at(points[start : start + rows])
        return gram

    def expansion(self, centres: Floats, weights: Floats, x: Floats) -> Floats:
        """Returns Σⱼ weightⱼ κ(x, centreⱼ) for each row of x, using little memory."""
        total, rows, values_at = np.empty(len(x)), block_rows(centres), self.against(centres)
        for start in range(0, len(x), rows):
            total[start : start + rows] = values_at(x[start : start + rows]) @ weights
        return total

    def expansion_on_grid(self, centres: Floats, weights: Floats, xs: Floats, ys: Floats) -> Floats:
        """Returns Σⱼ weightⱼ κ(x, centreⱼ) on a grid, with shape (len(ys), len(xs))."""
        return self.expansion(centres, weights, grid_points(xs, ys)).reshape(len(ys), len(xs))

    def grid_cost(self, centres: int) -> float:
        """Returns the work of `expansion_on_grid` for each node, counted in values of κ."""
        return centres

    def expansion_on_plane(
        self, centres: Floats, weights: Floats, origin: Floats, axes: Floats
    ) -> PlaneSum:
        """Returns Σⱼ weightⱼ κ(x, centreⱼ) on the plane x = origin + u·axes[0] + v·axes[1].

        The axes must be at right angles. If it can, a kernel writes the sum in fewer dimensions, so
        that the cost does not grow with the number of features.
        """
        return PlaneSum(centres, weights, origin, axes)

    def hyperplane_on_grid(
        self, w: Floats, origin: Floats, b: float, xs: Floats, ys: Floats
    ) -> Floats:
        """Returns w·(φ(x) − origin) + b on a grid, with shape (len(ys), len(xs))."""
        features = self.features(grid_points(xs, ys))
        assert features is not None
        return ((features - origin) @ w + b).reshape(len(ys), len(xs))


@dataclass(frozen=True)
class Linear(Kernel):
    name = "linear"
    title = tr_noop("Linear")
    tex = r"\kappa(x, z) = x \cdot z"
    is_linear = keeps_inputs = has_polynomial_features = True
    sklearn_name = libsvm_name = "linear"
    numpy = "X @ Z.T"

    def __call__(self, x: Floats, z: Floats) -> Floats:
        return x @ z.T

    def diagonal(self, x: Floats) -> Floats:
        squares: Floats = np.einsum("ij,ij->i", x, x)
        return squares

    def features(self, x: Floats) -> Floats:
        return x

    def rounding_scale(self, points: Floats) -> Floats:
        sizes: Floats = np.abs(points).max(axis=0)  # one axis cannot swamp another here
        return sizes


class ProductKernel(Kernel):
    """A kernel that is a function of γ·x·z + coef0."""

    gamma: float
    coef0: float

    @property
    def _argument(self) -> str:
        return f"{_factor(self.gamma)}(x·z)" + (f"{self.coef0:+.6g}" if self.coef0 else "")

    def expansion_on_plane(
        self, centres: Floats, weights: Floats, origin: Floats, axes: Floats
    ) -> PlaneSum:
        # x·c = (u, v, 1)·(axes[0]·c, axes[1]·c, origin·c)
        centres = centres @ np.vstack([axes, origin]).T
        return PlaneSum(centres, weights, np.array([0.0, 0, 1]), np.eye(2, 3))


def _factor(value: float) -> str:
    return "" if value == 1 else f"{value:.6g} "


@dataclass(frozen=True)
class Polynomial(ProductKernel):
    name = "polynomial"
    title = tr_noop("Polynomial")
    tex = r"\kappa(x, z) = (\gamma\, x \cdot z + \mathrm{coef0})^{\mathrm{degree}}"
    parameters = (DEGREE, GAMMA, COEF0)
    reports_w = False
    has_polynomial_features = True
    sklearn_name, libsvm_name = "poly", "polynomial"
    numpy = "({gamma} * X @ Z.T + {coef0}) ** {degree}"

    degree: int = 2
    gamma: float = 1.0
    coef0: float = 1.0

    def __call__(self, x: Floats, z: Floats) -> Floats:
        return self._of_product(x @ z.T)

    def diagonal(self, x: Floats) -> Floats:
        return self._of_product(Linear().diagonal(x))

    def _of_product(self, product: Floats) -> Floats:
        base = self.gamma * product + self.coef0
        power = base.copy()
        for _ in range(self.degree - 1):  # several times faster than `**`
            power *= base
        return power

    @property
    def is_mercer(self) -> bool:
        return self.coef0 >= 0

    @property
    def formula_with_values(self) -> str:
        return f"({self._argument})^{self.degree}"

    def as_polynomial(self) -> Self:
        return self

    def feature_terms(self, dimension: int = 2) -> list[tuple[float, str]]:
        return [(math.sqrt(c), _monomial(powers)) for powers, c in self.monomials(dimension)]

    def feature_centre(self, points: Floats, features: Floats) -> Floats:
        # The mean of high powers lies out among the outliers; the innermost point does not.
        return features[:, np.einsum("ij,ij->i", points, points).argmin()].copy()

    def rounding_scale(self, points: Floats) -> Floats | float:
        return math.inf if self.degree > 2 else super().rounding_scale(points)

    def monomials(self, dimension: int = 2) -> list[tuple[tuple[int, ...], float]]:
        """Returns (p, c) for each term c·(x1·z1)^p₁·(x2·z2)^p₂… when κ is multiplied out."""
        terms = []
        for total in range(0 if self.coef0 else self.degree, self.degree + 1):
            # A product overflows to infinity, where `**` would raise.
            scale = math.prod([self.gamma] * total + [self.coef0] * (self.degree - total))
            for chosen in combinations_with_replacement(range(dimension), total):
                powers = tuple(map(chosen.count, range(dimension)))
                ways = math.perm(self.degree, total) // math.prod(map(math.factorial, powers))
                terms.append((powers, ways * scale))
        return terms

    def highest_rank(self, dimension: int) -> float:
        return math.comb(dimension + self.degree - (not self.coef0), self.degree)

    def features(self, x: Floats) -> Floats | None:
        if not self.is_mercer or self.highest_rank(x.shape[1]) > MONOMIAL_LIMIT:
            return None
        features = self._products(x)
        features *= np.sqrt(_terms(self, x.shape[1])[1])[:, None]
        return features.T

    def _products(self, x: Floats) -> Floats:
        """Returns each monomial's value at each point."""
        exponents, powers = _terms(self, x.shape[1])[0], self._powers(x.T)
        products: Floats = powers[exponents[0], 0]
        for column in range(1, x.shape[1]):
            products *= powers[exponents[column], column]
        return products

    def norms(self, x: Floats) -> Floats:
        return np.power(self.gamma * Linear().diagonal(x) + abs(self.coef0), self.degree / 2)

    def expansion_on_grid(self, centres: Floats, weights: Floats, xs: Floats, ys: Floats) -> Floats:
        return self._on_grid(_terms(self, 2)[1] * (self._products(centres) @ weights), xs, ys)

    def grid_cost(self, centres: int) -> float:
        return 1.0

    def hyperplane_on_grid(
        self, w: Floats, origin: Floats, b: float, xs: Floats, ys: Floats
    ) -> Floats:
        return self._on_grid(np.sqrt(_terms(self, 2)[1]) * w, xs, ys) + (b - w @ origin)

    def _on_grid(self, coefficients: Floats, xs: Floats, ys: Floats) -> Floats:
        first, second = _terms(self, 2)[0]
        table = np.zeros((self.degree + 1, self.degree + 1))
        table[second, first] = coefficients
        return self._powers(ys).T @ table @ self._powers(xs)

    def _powers(self, values: Floats) -> Floats:
        powers = np.empty((self.degree + 1, *values.shape))
        powers[0], powers[1] = 1, values
        for degree in range(2, self.degree + 1):
            np.multiply(powers[degree - 1], powers[1], out=powers[degree])
        return powers


def _monomial(powers: tuple[int, ...]) -> str:
    return "·".join(
        f"x{number}" + (str(power).translate(SUPERSCRIPTS) if power > 1 else "")
        for number, power in enumerate(powers, 1)
        if power
    )


@lru_cache(maxsize=8)
def _terms(kernel: Polynomial, dimension: int) -> tuple[Indices, Floats]:
    """Returns the monomials' powers, with a row for each feature, and their factors."""
    powers, factors = zip(*kernel.monomials(dimension), strict=True)
    return np.array(powers).T.copy(), np.array(factors, dtype=np.float64)


@dataclass(frozen=True)
class DistanceKernel(Kernel):
    """A kernel that is 1 where x = z, and falls as γ·‖x − z‖ to the `distance_power` grows."""

    parameters = (GAMMA,)
    distance_power = 2
    has_endless_features = True

    gamma: float = 1.0

    def __call__(self, x: Floats, z: Floats) -> Floats:
        return self.of_squares(squared_distances(x, z))

    def against(self, z: Floats) -> Callable[[Floats], Floats]:
        squares_at = squared_distances_to(z)
        return lambda x: self.of_squares(squares_at(x))

    def diagonal(self, x: Floats) -> Floats:
        return np.ones(len(x))

    def norms(self, x: Floats) -> Floats:
        return self.diagonal(x)

    @abstractmethod
    def of_squares(self, squares: Floats) -> Floats:
        """Returns κ for these squared distances, which it may overwrite."""

    def expansion_on_plane(
        self, centres: Floats, weights: Floats, origin: Floats, axes: Floats
    ) -> PlaneSum:
        # A distance has a part in the plane and a part off it.
        lengths, offsets = np.linalg.norm(axes, axis=1), centres - origin
        directions = axes / lengths[:, None]
        feet = offsets @ directions.T
        heights = np.linalg.norm(offsets - feet @ directions, axis=1)
        raised = np.column_stack([feet, heights])
        return PlaneSum(raised, weights, np.zeros(3), lengths[:, None] * np.eye(2, 3))


@dataclass(frozen=True)
class DecayKernel(DistanceKernel):
    """A kernel of the form exp(−γ·‖x − z‖ᵖ), where p is the `distance_power`."""

    is_universal = True

    def of_squares(self, squares: Floats) -> Floats:
        is_squared = self.distance_power == 2
        return decayed(squares if is_squared else np.sqrt(squares, out=squares), self.gamma)

    def against(self, z: Floats) -> Callable[[Floats], Floats]:
        return decay_against(z, self.distance_power, self.gamma)

    def decay_rows(self, z: Floats) -> DecayRows | None:
        return DecayRows.of(z, self.distance_power, self.gamma)

    def reach(self, least: float) -> float:
        return math.pow(max(0, -math.log(least)) / self.gamma, 1 / self.distance_power)


@dataclass(frozen=True)
class Gaussian(DecayKernel):
    name = "gaussian"
    title = tr_noop("Gaussian")
    tex = r"\kappa(x, z) = \exp(-\gamma\,\Vert x - z\Vert^2)"
    has_bandwidth = True
    sklearn_name = libsvm_name = "rbf"
    numpy = 'np.exp(-{gamma} * cdist(X, Z, "sqeuclidean"))'

    @property
    def formula_with_values(self) -> str:
        return f"exp(-{_factor(self.gamma)}|x - z|^2)"

    def expansion_on_plane(
        self, centres: Floats, weights: Floats, origin: Floats, axes: Floats
    ) -> PlaneSum:
        # The part of a distance that is off the plane only scales a centre's weight.
        raised, _, _, axes = super().expansion_on_plane(centres, weights, origin, axes)
        weights = weights * self.of_squares(raised[:, 2] ** 2)
        return PlaneSum(raised[:, :2].copy(), weights, np.zeros(2), axes[:, :2])

    def grid_cost(self, centres: int) -> float:
        return centres / GAUSSIAN_SPEED_UP

    def expansion_on_grid(self, centres: Floats, weights: Floats, xs: Floats, ys: Floats) -> Floats:
        # The Gaussian factorises by axis, so two small tables give the whole grid exactly.
        across = decayed((xs[:, None] - centres[:, 0]) ** 2, self.gamma)
        up = decayed((ys[:, None] - centres[:, 1]) ** 2, self.gamma)
        return (up * weights) @ across.T


@dataclass(frozen=True)
class Laplacian(DecayKernel):
    name = "laplacian"
    title = tr_noop("Laplacian")
    tex = r"\kappa(x, z) = \exp(-\gamma\,\Vert x - z\Vert)"
    distance_power = 1
    numpy = "np.exp(-{gamma} * cdist(X, Z))"  # scikit-learn's "laplacian" has the 1-norm

    @property
    def formula_with_values(self) -> str:
        return f"exp(-{_factor(self.gamma)}|x - z|)"

    def expansion_on_grid(self, centres: Floats, weights: Floats, xs: Floats, ys: Floats) -> Floats:
        across = (xs[:, None] - centres[:, 0]) ** 2
        total, squares = np.empty((len(ys), len(xs))), np.empty_like(across)
        for row, y in enumerate(ys):
            np.add(across, (y - centres[:, 1]) ** 2, out=squares)
            total[row] = self.of_squares(squares) @ weights
        return total


@dataclass(frozen=True)
class Sigmoid(ProductKernel):
    name = "sigmoid"
    title = tr_noop("Sigmoid")
    tex = r"\kappa(x, z) = \tanh(\gamma\, x \cdot z + \mathrm{coef0})"
    parameters = (GAMMA, COEF0)
    has_endless_features = True
    sklearn_name = libsvm_name = "sigmoid"
    numpy = "np.tanh({gamma} * X @ Z.T + {coef0})"

    gamma: float = 1.0
    coef0: float = 1.0

    def __call__(self, x: Floats, z: Floats) -> Floats:
        return np.tanh(self.gamma * (x @ z.T) + self.coef0)

    def diagonal(self, x: Floats) -> Floats:
        return np.tanh(self.gamma * Linear().diagonal(x) + self.coef0)

    def norms(self, x: Floats) -> Floats:
        largest = self.gamma * float(Linear().diagonal(x).max(initial=0)) + abs(self.coef0)
        return np.full(len(x), math.sqrt(math.tanh(largest)))

    def expansion_on_grid(self, centres: Floats, weights: Floats, xs: Floats, ys: Floats) -> Floats:
        across = 2 * self.gamma * xs[:, None] * centres[:, 0]
        up = 2 * (self.gamma * ys[:, None] * centres[:, 1] + self.coef0)
        largest = max(np.abs(across).max(initial=0), np.abs(up).max(initial=0))
        # Outside this range the tables below would lose digits or overflow.
        if not 0.1 < largest < -LEAST_EXPONENT:
            return super().expansion_on_grid(centres, weights, xs, ys)
        # tanh(a + b) = 1 − 2/(1 + e²ᵃ·e²ᵇ) takes no function call for each node.
        across, total = np.exp(across), np.empty((len(ys), len(xs)))
        for row, factors in enumerate(np.exp(up)):
            terms = across * factors
            terms += 1
            total[row] = weights.sum() - 2 * (np.reciprocal(terms, out=terms) @ weights)
        return total

    @property
    def is_mercer(self) -> bool:
        return False

    @property
    def formula_with_values(self) -> str:
        return f"tanh({self._argument})"


KERNELS: tuple[type[Kernel], ...] = (Linear, Polynomial, Gaussian, Laplacian, Sigmoid)
