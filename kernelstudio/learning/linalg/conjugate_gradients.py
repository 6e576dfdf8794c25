"""Solves a linear system from products with its matrix, which can be quicker than a factor.

Source: Hestenes and Stiefel, "Methods of conjugate gradients for solving linear systems" (1952).
"""

from collections.abc import Callable

import numpy as np

from kernelstudio.learning.arrays import Floats


def conjugate_gradients(
    times: Callable[[Floats], Floats], values: Floats, share: float, most_steps: int
) -> Floats | None:
    """Returns the x with A·x = `values`, or None if that takes more than `most_steps`.

    `times` multiplies by A, which is symmetric and has no eigenvalue below 1. The error in x is
    then no longer than the residual, so it is at most this `share` of the length of x.
    """
    x, residual, direction = np.zeros(len(values)), values.copy(), values
    size = residual.dot(residual)
    for _ in range(most_steps):
        if size <= share**2 * x.dot(x):
            return x
        product = times(direction)
        step = size / direction.dot(product)
        x += step * direction
        residual -= step * product
        last_size, size = size, residual.dot(residual)
        direction = residual + size / last_size * direction
    return None
