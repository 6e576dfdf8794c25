"""Array types, and the read-only arrays that immutable values hold."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

EPSILON = float(np.finfo(np.float64).eps)


def span(values: Floats) -> float:
    """The greatest value less the least. On short arrays this is far quicker than `np.ptp`."""
    return values.item(values.argmax()) - values.item(values.argmin())


def frozen(values: ArrayLike) -> Floats:
    """A read-only array of `values`. One that is frozen already is shared, so undo stays small."""
    if (
        isinstance(values, np.ndarray)
        and values.dtype == np.float64
        and values.flags.owndata
        and not values.flags.writeable
    ):
        return values
    copy = np.array(values, dtype=np.float64, order="C")
    copy.flags.writeable = False
    return copy
