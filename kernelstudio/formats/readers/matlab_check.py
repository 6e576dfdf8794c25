"""Checks a .mat file's structure, as SciPy's reader crashes the process on some damaged ones."""

import math
import struct
import zlib
from collections.abc import Collection, Iterator

_HEADER_SIZE = 128
_MATRIX, _COMPRESSED = 14, 15
_PLAIN_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}
_CELL, _CHAR, _SPARSE, _NUMERIC = 1, 4, 5, range(6, 16)
_IS_COMPLEX = 0x800
_UNPACKED_LIMIT = 50_000_000  # bytes; several times what a variable at the limit of cells takes


def variables_are_sound(data: bytes, positions: Collection[int]) -> bool:
    """Whether the variables at these positions are complete arrays of numbers, text or cells of
    those.
    """
    order = "<" if data[_HEADER_SIZE - 2 : _HEADER_SIZE] == b"IM" else ">"
    for position, (kind, body) in enumerate(_elements(data[_HEADER_SIZE:], order)):
        if position in positions:
            if kind == _COMPRESSED:
                unpacked = zlib.decompressobj().decompress(body, _UNPACKED_LIMIT)
                kind, body = next(_elements(unpacked, order))
            if kind != _MATRIX or not _is_sound(body, order):
                return False
    return True


def _is_sound(matrix: bytes, order: str) -> bool:
    if not matrix:  # an empty cell
        return True
    (_, flag_bytes), (_, sizes), _name, *parts = _elements(matrix, order)
    flags, _ = struct.unpack(order + "II", flag_bytes)
    category = flags & 0xFF
    shape = [size for (size,) in struct.iter_unpack(order + "i", sizes)]
    if len(shape) < 2 or min(shape) < 0 or math.prod(shape) > _UNPACKED_LIMIT:
        return False
    if category == _CELL:
        inner = (kind == _MATRIX and _is_sound(body, order) for kind, body in parts)
        return len(parts) == math.prod(shape) and all(inner)
    if category not in (_CHAR, _SPARSE, *_NUMERIC):
        return False
    expected = (3 if category == _SPARSE else 1) + bool(flags & _IS_COMPLEX)
    return len(parts) == expected and all(kind in _PLAIN_TYPES for kind, _ in parts)


def _elements(data: bytes, order: str) -> Iterator[tuple[int, bytes]]:
    """Yields the type and the bytes of each element of a .mat file."""
    start = 0
    while start < len(data):
        kind, size = struct.unpack_from(order + "II", data, start)
        if small := kind >> 16:  # up to four bytes share their tag's eight
            yield kind & 0xFFFF, data[start + 4 : start + 4 + small]
            start += 8
        elif start + 8 + size > len(data):
            raise EOFError
        else:
            yield kind, data[start + 8 : start + 8 + size]
            start += 8 + size + (0 if kind == _COMPRESSED else -size % 8)
