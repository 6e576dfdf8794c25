"""NumPy's .npy and .npz files. Arrays of objects are pickles, which run code, and are refused."""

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
    with refusing_damage(tr("The NumPy file is damaged.")):
        if data.startswith(npy.MAGIC_PREFIX):
            return _table(tr("The array"), _array(io.BytesIO(data)))
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = {name.removesuffix(".npy"): name for name in archive.namelist()}
            if "indptr" in members:
                raise InputError(tr("Sparse matrices cannot be read. Save it with toarray()."))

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
                "The array holds Python objects, and reading those could run code. "
                "Save it with astype(float), or astype(str) for labels."
            )
        )
    check_shape(shape)
    check_size(math.prod(shape) if dtype.names else 0, len(dtype.names or ()))
    if math.prod(shape) * dtype.itemsize > UNPACKED_LIMIT:
        message = tr("The file unpacks to more than the limit of {limit} MB.")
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
