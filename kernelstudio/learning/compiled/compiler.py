"""The program that compiles the loops with Numba. `loading.py` starts it.

Its result is a line of the loops' names, followed by an object file. It prints the result, and also
stores it at the path that it is given, even if the process that asked has ended by then.
"""

import os
import re
import sys
import zlib
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

import llvmlite.binding as llvm
import numba
import numpy as np

from kernelstudio.learning.compiled.loading import MODULES, processor
from kernelstudio.learning.compiled.loop import Loop

_TYPES = {
    int: numba.int64,
    float: numba.float64,
    np.float64: numba.types.CPointer(numba.float64),
    np.int64: numba.types.CPointer(numba.int64),
}


def _module(loop: Loop) -> Any:
    """Returns the loop in LLVM's own language, as a C function that has the loop's name."""
    for called in loop.calls:
        numba.extending.register_jitable(error_model="numpy")(called)
    signature = numba.int64(*(_TYPES[kind] for kind in loop.arguments))
    function = numba.cfunc(signature, error_model="numpy")(loop.to_compile)
    module = llvm.parse_assembly(function.inspect_llvm())
    module.get_function(function.native_name).name = loop.name
    # Numba adds code that reports exceptions. A loop raises none, so optimising removes that code.
    for part in (*module.functions, *module.global_variables):
        if not part.is_declaration and part.name != loop.name:
            part.linkage = "internal"
    builder = llvm.create_pass_builder(processor(), llvm.create_pipeline_tuning_options(2))
    builder.getModulePassManager().run(module, builder)
    # No library is there when the code is loaded, and LLVM's memset would call one too.
    declared = (each.name for each in module.functions if each.is_declaration)
    if needed := [name for name in declared if not re.match(r"llvm\.(?!mem)", name)]:
        raise RuntimeError(f"The loop {loop.name} calls {needed}.")
    return module


def main() -> None:
    loops: list[Loop] = [loop for name in MODULES for loop in import_module(name).LOOPS]
    whole, *others = map(_module, loops)
    for module in others:
        whole.link_in(module)
    names = " ".join(loop.name for loop in loops)
    code = f"{names}\n".encode() + processor().emit_object(whole)
    path = Path(sys.argv[-1])
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_suffix(f".{os.getpid()}")
        unfinished.write_bytes(zlib.compress(code))
        unfinished.replace(path)
    sys.stdout.buffer.write(code)


if __name__ == "__main__":
    main()
