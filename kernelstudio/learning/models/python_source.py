"""How a model is written in Python, for "Copy as Python"."""

from typing import NamedTuple


class Estimator(NamedTuple):
    """A scikit-learn estimator that reproduces a model."""

    path: str  # within the package, such as "svm.SVC"
    arguments: str  # all but the kernel's
    method: str = "decision_function"  # which gives f
    takes_kernel: bool = True  # or else it is linear, and is given the features φ(x)
    has_b: bool = True  # as `intercept_`, and then w is `coef_`
    note: str = ""

    @property
    def is_libsvm(self) -> bool:
        return self.path.startswith("svm.")


class Loop(NamedTuple):
    """NumPy lines, for a model that scikit-learn lacks.

    Given `inputs`, y, `kernel` and `steps`, they leave the coefficients in c and the offset in b.
    """

    lines: str
    steps: tuple[int, ...]  # for each binary classifier
    note: str = ""


# With these, LIBSVM comes as close to the optimum as it can, and always stops.
TO_THE_OPTIMUM = "tol=1e-8, max_iter=10**7"
