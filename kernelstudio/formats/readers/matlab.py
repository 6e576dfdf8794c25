"""Reads MATLAB's .mat files that hold points X and labels y, or one matrix with both."""

import io
import re
import struct
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kernelstudio.errors import InputError
from kernelstudio.formats.readers.arrays import array_table, arrays_table, check_shape
from kernelstudio.formats.readers.damage import refusing_damage
from kernelstudio.formats.readers.matlab_check import variables_are_sound
from kernelstudio.formats.tables.table import Table
from kernelstudio.i18n import tr

_TITLE = re.compile(rb"MATLAB \d\.\d MAT-file")
_HEADER_END = slice(124, 128)  # the version and the byte order
_UNREADABLE = (b"MATLAB 7.3", b"# Created by Octave", b"Octave-1-")


def is_matlab(data: bytes) -> bool:
    is_version_5 = bool(_TITLE.match(data)) or data[_HEADER_END] in (b"\0\1IM", b"\1\0MI")
    return is_version_5 or data.startswith(_UNREADABLE) or _is_version_4(data)


def _is_version_4(data: bytes) -> bool:
    """Whether the data start like a version 4 .mat file.

    Such a file has no signature. It starts with a type, a shape, a flag and the length of a name.
    """
    for order, first_type in (("<", 0), (">", 1000)):
        kind, _, _, is_complex, name_length = struct.unpack(order + "5I", data[:20].ljust(20))
        if 0 <= kind - first_type <= 52 and is_complex <= 1 and 0 < name_length <= 64:
            return True
    return False


def matlab_table(data: bytes) -> Table:
    from scipy.io import loadmat, whosmat
    from scipy.io.matlab import matfile_version

    if data.startswith(_UNREADABLE):
        raise InputError(
            tr(
                "This kind of .mat file cannot be read. In MATLAB or Octave, save it again with"
                " the option -v7."
            )
        )
    file: Any = io.BytesIO(data)  # SciPy takes a file, though its type stubs list only paths
    damaged = tr(
        "The .mat file is damaged, or its variables are not plain arrays. Save the points"
        " again as a matrix X, and the labels as y."
    )
    with refusing_damage(damaged):
        listing = whosmat(file)
    shapes = {name: shape for name, shape, _ in listing}

    def read(names: list[str]) -> Table:
        with refusing_damage(damaged):
            for name in names:
                check_shape(shapes[name])
            positions = {i for i, (name, *_) in enumerate(listing) if name in names}
            is_version_5 = matfile_version(file)[0] > 0  # version 4 is read in Python, safely
            if is_version_5 and not variables_are_sound(data, positions):
                raise ValueError
            # To make an spmatrix, SciPy before 1.17 trusts indices that `_dense` has yet to check.
            variables = loadmat(file, variable_names=names, spmatrix=False)
            return array_table(names[0], *(_dense(variables[name]) for name in names))

    return arrays_table(list(shapes), read)


def _dense(variable: Any) -> NDArray[Any]:
    if isinstance(variable, np.ndarray):
        return variable
    check_shape(variable.shape)
    sparse = variable.tocsc()
    sparse.check_format()
    if (np.diff(sparse.indptr) < 0).any():  # which that check misses in a matrix of zeros
        raise ValueError
    return np.asarray(sparse.toarray())
