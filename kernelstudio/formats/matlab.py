"""MATLAB's .mat files that hold points X and labels y, or one matrix with both."""

import io
import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kernelstudio.errors import InputError
from kernelstudio.formats.cells import tidy
from kernelstudio.formats.choices import listed, quoted
from kernelstudio.formats.matlab_check import variables_are_sound
from kernelstudio.formats.table import Heading, Row, Table, check_size, numbered, tabulate
from kernelstudio.i18n import tr
from kernelstudio.numerals import exact

_HEADER_END = slice(126, 128)  # where the header shows its byte order
_OCTAVE_TEXT = b"# Created by Octave"


def is_matlab(data: bytes) -> bool:
    binary = data.startswith(b"MATLAB") and data[_HEADER_END] in (b"IM", b"MI")
    return binary or data.startswith(_OCTAVE_TEXT)


def matlab_table(data: bytes) -> Table:
    from scipy.io import loadmat, whosmat

    if data.startswith((b"MATLAB 7.3", _OCTAVE_TEXT)):
        raise InputError(tr("This kind of .mat file cannot be read. Save it again with -v7."))
    file: Any = io.BytesIO(data)  # SciPy takes a file, though its type stubs list only paths
    with _guarded():
        listing = whosmat(file)
    shapes = {name: shape for name, shape, _ in listing}
    names = _wanted(list(shapes))
    for name in names:
        longest = max(shapes[name], default=1)
        check_size(longest, math.prod(shapes[name]) // max(longest, 1))

    with _guarded():
        if not variables_are_sound(
            data, {i for i, (name, *_) in enumerate(listing) if name in names}
        ):
            raise ValueError
        variables = loadmat(file, variable_names=names)
        points, *rest = [_dense(variables[name]) for name in names]
    if points.ndim != 2 or points.dtype.kind not in "biuf":
        raise InputError(tr("{name} must be a matrix of real numbers.").format(name=names[0]))
    if not rest:
        rows = [Row(n, [*map(exact, row)]) for n, row in enumerate(points.tolist(), 1)]
        return tabulate(numbered([""] * points.shape[1]), rows, "point")

    labels = [_label(value) for value in rest[0].ravel()]
    if len(points) != len(labels):
        points = points.T
    if len(points) != len(labels):
        raise InputError(tr("y must hold one label for each row of X."))
    if points.shape[1] < 2:
        raise InputError(tr("X must have two columns, one for each coordinate."))
    pairs = enumerate(zip(points.tolist(), labels, strict=True), 1)
    rows = [Row(n, [*map(exact, row), label]) for n, (row, label) in pairs]
    features = numbered(f"x{n + 1}" for n in range(points.shape[1]))
    return tabulate([*features, Heading("y", len(features) + 1, "label")], rows, "point")


def _wanted(names: list[str]) -> list[str]:
    """The variable of points, and that of labels if there is one."""
    points, labels = ([name for name in pair if name in names][:1] for pair in ("Xx", "yY"))
    if points:
        return [*points, *labels]
    if len(names) != 1:
        message = tr("A .mat file must hold the points as X and the labels as y, not {names}.")
        raise InputError(message.format(names=listed([*map(quoted, names)]) or "∅"))
    return names


@contextmanager
def _guarded() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="error"):
            yield
    except Exception:  # SciPy raises a dozen kinds, and only warns of an unreadable variable
        raise InputError(
            tr("The .mat file is damaged, or its data are not plain arrays.")
        ) from None


def _dense(variable: Any) -> NDArray[Any]:
    if isinstance(variable, np.ndarray):
        return variable
    sparse = variable.tocsc()
    sparse.check_format()
    if (np.diff(sparse.indptr) < 0).any():  # which that check misses in a matrix of zeros
        raise ValueError
    return np.asarray(sparse.toarray())


def _label(value: Any) -> str:
    """A number, a row of a char matrix, or a cell that holds either."""
    inner = np.ravel(value)
    if inner.size != 1 or inner.dtype.kind not in "biufU":
        return ""
    return tidy(str(inner[0])) if inner.dtype.kind == "U" else exact(inner[0])
