"""A loop that is written in two forms, which give the same result to the last bit.

One form works on one number at a time, and is compiled. The other works on whole arrays in NumPy,
and runs until the machine code is there. A solve can change from one to the other at any moment,
so it never waits for the compiler, and its answer does not show which form ran.

The two agree because both do the same additions, multiplications and divisions in the same order.
So a loop must not use a matrix product or a library's exp, whose rounding is not fixed.
"""

import ctypes
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from time import perf_counter
from typing import Any

import numpy as np

from kernelstudio.learning.compiled.machine_code import machine_code

# An argument is an int, a float, or a writable and contiguous array of the given NumPy type.
Argument = type[int] | type[float] | type[np.float64] | type[np.int64]
_NUMBERS: dict[Argument, Any] = {int: ctypes.c_int64, float: ctypes.c_double}
_first_byte = ctypes.c_byte.from_buffer


@dataclass(frozen=True)
class Loop:
    """A loop with a compiled form and a NumPy form. Calling it runs the one that is ready.

    Both forms return an int. The compiled form sees each array as flat, and without a length.
    """

    name: str
    arguments: tuple[Argument, ...]
    to_compile: Callable[..., int]
    in_numpy: Callable[..., int]
    calls: tuple[Callable[..., object], ...] = ()  # our own functions, which are compiled with it

    def __call__(self, *values: Any) -> int:
        if not machine_code.addresses:
            began = perf_counter()
            result = self.in_numpy(*values)
            machine_code.was_missed(perf_counter() - began)
            return result
        passed = list(values)
        for place, kind in self._arrays:
            assert values[place].dtype.type is kind
            passed[place] = _first_byte(values[place])
        return self._compiled(*passed)

    @cached_property
    def _arrays(self) -> list[tuple[int, Argument]]:
        return [(place, kind) for place, kind in enumerate(self.arguments) if kind not in _NUMBERS]

    @cached_property
    def _compiled(self) -> Callable[..., int]:
        """The machine code as a Python function. Other threads can run while it runs."""
        types = (_NUMBERS.get(kind, ctypes.POINTER(ctypes.c_byte)) for kind in self.arguments)
        return ctypes.CFUNCTYPE(ctypes.c_int64, *types)(machine_code.addresses[self.name])
