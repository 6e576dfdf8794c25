"""Array types, and the read-only arrays that immutable values hold."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

NO_INDICES: Indices = np.empty(0, dtype=np.intp)
EPSILON = float(np.finfo(np.float64).eps)


def span(values: Floats) -> float:
    """Returns the largest value minus the smallest. On short arrays `np.ptp` is far slower."""
    return values.item(values.argmax()) - values.item(values.argmin())


def frozen(values: ArrayLike, kind: type[np.generic] = np.float64) -> NDArray[Any]:
    """Returns a read-only array of `values`.

    An array that is already read-only is shared and not copied, which keeps the undo history small.
    """
    if (
        isinstance(values, np.ndarray)
        and values.dtype == kind
        and values.flags.owndata
        and not values.flags.writeable
    ):
        return values
    copy = np.array(values, dtype=kind, order="C")
    copy.flags.writeable = False
    return copy
