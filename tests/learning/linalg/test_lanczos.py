import numpy as np
import pytest

from kernelstudio.learning.linalg.lanczos import BLOCK, leading_eigenpairs
from kernelstudio.learning.progress import unwatched


def found_with(copies):
    """Returns the 20 largest entries of a diagonal matrix with a repeated one, and Lanczos's."""
    diagonal = np.concatenate(([10, 9], np.full(copies, 5), 4.9 * 0.97 ** np.arange(900)))
    errors = np.full(20, 1e-6)
    return diagonal[:20], leading_eigenpairs(diagonal.__mul__, len(diagonal), errors, unwatched)


@pytest.mark.parametrize("copies", [1, 2, BLOCK - 1])
def test_every_copy_of_a_repeated_eigenvalue_is_found(copies):
    exact, (values, vectors) = found_with(copies)
    assert values == pytest.approx(exact, abs=1e-8)
    assert vectors @ vectors.T == pytest.approx(np.eye(20), abs=1e-12)


def test_there_is_no_answer_if_a_copy_may_be_missing():
    assert found_with(BLOCK + 4)[1] is None
