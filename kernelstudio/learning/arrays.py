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
    """The greatest value less the least. On short arrays this is far quicker than `np.ptp`."""
    return values.item(values.argmax()) - values.item(values.argmin())


def frozen(values: ArrayLike, kind: type[np.generic] = np.float64) -> NDArray[Any]:
    """A read-only array of `values`. One that is frozen already is shared, so undo stays small."""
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
