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
from time import perf_counter
from typing import Any

import numpy as np

from kernelstudio.learning.compiled.machine_code import machine_code

# An argument is an int, a float, or a writable and contiguous array of the given NumPy type.
Argument = type[int] | type[float] | type[np.float64] | type[np.int64]


@dataclass(frozen=True)
class Loop:
    """Both forms return an int. The compiled form sees each array as flat, and without a length."""

    name: str
    arguments: tuple[Argument, ...]
    to_compile: Callable[..., int]
    in_numpy: Callable[..., int]
    calls: tuple[Callable[..., object], ...] = ()  # our own functions, which are compiled with it

    def __call__(self, *values: Any) -> int:
        if compiled := machine_code.functions.get(self.name):
            return compiled(*map(_passed, self.arguments, values))
        began = perf_counter()
        result = self.in_numpy(*values)
        machine_code.was_missed(perf_counter() - began)
        return result


def _passed(kind: Argument, value: Any) -> object:
    if kind is int:
        return ctypes.c_int64(value)
    if kind is float:
        return ctypes.c_double(value)
    if value.dtype.type is not kind:
        raise TypeError(f"A compiled loop was given {value.dtype} in place of {kind.__name__}.")
    return ctypes.byref(ctypes.c_char.from_buffer(value))
