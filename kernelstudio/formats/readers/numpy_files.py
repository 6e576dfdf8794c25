"""Reads NumPy's .npy and .npz files.

Arrays of objects are refused, because they are pickles, which can run code.
"""

import io
import math
import zipfile
from typing import IO, Any

from numpy.lib import format as npy
from numpy.typing import NDArray

from kernelstudio.errors import InputError
from kernelstudio.formats.readers.arrays import array_table, arrays_table, check_shape
from kernelstudio.formats.readers.damage import refusing_damage
from kernelstudio.formats.tables.cells import as_cell, tidy
from kernelstudio.formats.tables.table import (
    UNPACKED_LIMIT,
    Row,
    Table,
    check_size,
    numbered,
    tabulate,
)
from kernelstudio.i18n import tr

_NAME_LENGTH, _NAME = slice(26, 28), 30  # in the header of a zip archive's first member


def is_numpy(data: bytes) -> bool:
    first = data[_NAME : _NAME + int.from_bytes(data[_NAME_LENGTH], "little")]
    return data.startswith(npy.MAGIC_PREFIX) or (data[:4] == b"PK\3\4" and first[-4:] == b".npy")


def numpy_table(data: bytes) -> Table:
    with refusing_damage(tr("The NumPy file is damaged. Save the arrays again.")):
        if data.startswith(npy.MAGIC_PREFIX):
            return _table(tr("The array"), _array(io.BytesIO(data)))
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = {name.removesuffix(".npy"): name for name in archive.namelist()}
            if "indptr" in members:
                raise InputError(
                    tr(
                        "The file holds a sparse matrix, which cannot be read. Convert the matrix"
                        " with toarray(), and save it again."
                    )
                )

            def read(names: list[str]) -> Table:
                return _table(names[0], *(_array(archive.open(members[name])) for name in names))

            return arrays_table(list(members), read)


def _array(file: IO[bytes]) -> NDArray[Any]:
    is_first_version = npy.read_magic(file) == (1, 0)
    read_header = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
    shape, _, dtype = read_header(file)
    if dtype.hasobject:
        raise InputError(
            tr(
                "The array holds Python objects, which are not read because they could run code."
                " Convert the points with astype(float) and the labels with astype(str), and save"
                " them again."
            )
        )
    check_shape(shape)
    check_size(math.prod(shape) if dtype.names else 0, len(dtype.names or ()))
    if math.prod(shape) * dtype.itemsize > UNPACKED_LIMIT:
        message = tr(
            "When it is uncompressed, the file is larger than the limit of {limit} MB. Remove"
            " some rows or columns."
        )
        raise InputError(message.format(limit=UNPACKED_LIMIT // 10**6))
    file.seek(0)
    array: NDArray[Any] = npy.read_array(file, allow_pickle=False)
    file.read(1)  # an archive checks its sum only at a member's end
    return array


def _table(name: str, points: NDArray[Any], labels: NDArray[Any] | None = None) -> Table:
    if points.dtype.names and labels is None:
        records = enumerate(points.ravel().tolist(), 1)
        rows = [Row(n, [*map(as_cell, record)]) for n, record in records]
        return tabulate(numbered(map(tidy, points.dtype.names)), rows, "point")
    if points.dtype.kind in "SU" and points.ndim == 2 and labels is None:
        # Stacking points beside named classes turns the numbers into text too.
        rows = [Row(n, [*map(as_cell, row)]) for n, row in enumerate(points.tolist(), 1)]
        return tabulate(numbered([""] * points.shape[1]), rows, "point")
    return array_table(name, points, labels)
