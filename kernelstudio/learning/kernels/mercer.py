"""Tests whether a function is a valid kernel.

By Mercer's condition, every Gram matrix must be symmetric with no negative eigenvalue. A matrix
that fails proves that the function is not valid. A matrix that passes is only evidence.
"""

from dataclasses import dataclass

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import EPSILON, Floats, Indices, frozen
from kernelstudio.learning.kernels.kernels import Kernel
from kernelstudio.learning.progress import Progress, unwatched
from kernelstudio.numerals import short

# The eigenvalues cost N³, and take a second or two here.
MERCER_LIMIT = 2_000
# κ(x, z) and κ(z, x) may differ by this share of K's largest entry: a formula such as
# x1² − 2·x1·z1 + z1² rounds differently when its points change places.
ASYMMETRY = 1e-9
# Sums of larger entries could overflow.
LARGEST_ENTRY = 1e300
# An eigenvalue less than this many times the rounding is near it: a negative one may come from the
# formula's own rounding, and after a positive one there may be more, too small to see.
NEAR_ROUNDING = 1e3


@dataclass(frozen=True, eq=False)
class MercerReport:
    """The result of testing a Gram matrix K against Mercer's condition.

    The eigenvalues are those of (K + Kᵀ)/2, which has the same vᵀKv and is K if K is symmetric.
    """

    gram: Floats
    eigenvalues: Floats  # ascending
    zero: float  # an eigenvalue no larger in size than this is rounding
    rank: int  # of K itself
    witness: Floats | None  # a unit vector v with vᵀKv < 0
    asymmetry: tuple[int, int] | None  # the pair for which κ(x, z) and κ(z, x) differ most
    may_hide_rank: bool  # whether the true rank may be higher, with the rest lost in rounding

    @property
    def symmetric(self) -> bool:
        return self.asymmetry is None

    @property
    def positive_semidefinite(self) -> bool:
        return self.symmetric and self.witness is None

    @property
    def witness_value(self) -> float | None:
        """The value vᵀKv, which would be the squared length ‖Σvᵢφ(xᵢ)‖² if there were a φ."""
        return None if self.witness is None else float(self.witness @ self.gram @ self.witness)


def examine(
    kernel: Kernel, points: Floats, progress: Progress = unwatched, rows: Indices | None = None
) -> MercerReport:
    """Tests the Gram matrix of the points, or of those in `rows`, in that order.

    Raises InputError for no points, too many, or a value of κ that is not finite.
    """
    rows = np.arange(len(points)) if rows is None else rows
    count = len(rows)
    if not count:
        raise InputError(tr("There are no points to test the kernel on."))
    if count > MERCER_LIMIT:
        message = tr("{count:,} points are too many for the kernel test: the limit is {limit:,}.")
        raise InputError(message.format(count=count, limit=MERCER_LIMIT))
    Kernel.check(kernel, points, points, progress)  # an asymmetric formula is a finding here
    with np.errstate(all="ignore"):
        gram = kernel(points[rows], points[rows])
    require_finite(gram, points, rows, rows)
    asymmetry = asymmetric_pair(gram, gram.T, float(np.abs(gram).max()))
    symmetric_part = (gram + gram.T) / 2
    progress(None)
    eigenvalues = frozen(np.linalg.eigvalsh(symmetric_part))
    zero = count * EPSILON * float(np.abs(eigenvalues).max())
    if kernel.is_mercer:
        # Here a negative eigenvalue can only be rounding, which a high power multiplies.
        zero = max(zero, -float(eigenvalues[0]))
    progress(None)
    witness = None
    if eigenvalues[0] < -zero:
        witness = np.linalg.eigh(symmetric_part).eigenvectors[:, 0]
        witness = witness * np.sign(witness[np.abs(witness).argmax()]) + 0.0
    sizes = np.abs(eigenvalues)
    rank = int(np.linalg.matrix_rank(gram) if asymmetry else (sizes > zero).sum())
    # A universal kernel, such as the Gaussian, has full rank on any distinct points.
    fades = kernel.is_universal or bool(((sizes > zero) & (sizes < NEAR_ROUNDING * zero)).any())
    may_hide_rank = fades and rank < len(np.unique(points[rows], axis=0))
    return MercerReport(gram, eigenvalues, zero, rank, witness, asymmetry, may_hide_rank)


def asymmetric_pair(forward: Floats, backward: Floats, size: float) -> tuple[int, int] | None:
    """Returns the pair where κ(x, z) and κ(z, x) differ most, or None if that is only rounding.

    The rounding is that of values of this size.
    """
    gaps = np.abs(forward - backward)
    row, column = divmod(int(gaps.argmax()), gaps.shape[1])
    return (row, column) if gaps[row, column] > ASYMMETRY * size else None


def require_finite(block: Floats, points: Floats, rows: Indices, columns: Indices) -> None:
    """Refuses a block of the Gram matrix with a value that is not finite, and names the points."""
    is_sound = np.abs(block) < LARGEST_ENTRY
    if is_sound.all():
        return
    # A point that fails even with itself is the one to blame.
    alone = np.argwhere(~is_sound & (rows[:, None] == columns))
    row, column = alone[0] if len(alone) else divmod(int(is_sound.argmin()), len(columns))
    x, z = point_name(points, rows[row]), point_name(points, columns[column])
    if len(alone):
        raise InputError(tr("κ(x, x) has no finite value at {point}.").format(point=x))
    raise InputError(tr("κ(x, z) has no finite value between {x} and {z}.").format(x=x, z=z))


def point_name(points: Floats, index: int) -> str:
    values = [short(value, 4) for value in points[index, :3]] + ["…"] * (points.shape[1] > 3)
    return tr("point {number} ({values})").format(number=index + 1, values=", ".join(values))
