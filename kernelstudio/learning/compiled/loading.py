"""Loads the loops' machine code, from the user's cache or else from the compiler.

Numba runs in a process of its own. In this one it would compete with the window for the
interpreter for seconds, and stay in memory. Only llvmlite is imported here, to load the result.
"""

import hashlib
import zlib
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import llvmlite.binding as llvm
from platformdirs import user_cache_path

from kernelstudio.processes import output_of

# The modules that define loops. Each lists its own in LOOPS.
MODULES = ("kernelstudio.learning.kernels.decay", "kernelstudio.learning.qp.smo.steps")
COMPILER = "kernelstudio.learning.compiled.compiler"


def processor() -> Any:
    """Returns LLVM's description of this computer's processor."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(
        llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten(), opt=3, jit=True
    )


def cache_path() -> Path:
    """Returns the path of the cached machine code.

    The name changes with the source. It also changes with the processor, because several computers
    may share one home folder.
    """
    host = llvm.get_process_triple(), llvm.get_host_cpu_features().flatten(), llvm.llvm_version_info
    digest = hashlib.sha256(repr(host).encode())
    for name in (*MODULES, COMPILER):
        spec = find_spec(name)
        assert spec and spec.origin
        digest.update(Path(spec.origin).read_bytes())
    return user_cache_path("kernelstudio", appauthor=False) / f"loops-{digest.hexdigest()[:16]}.bin"


def cached_or_compiled(path: Path) -> bytes:
    """Returns the machine code from this path, or else from the compiler.

    The compiler takes a few seconds, and stores its result at this path if it can.
    """
    try:
        return zlib.decompress(path.read_bytes())  # which notices a damaged file
    except (OSError, zlib.error):
        return output_of(COMPILER, str(path))


def loaded(code: bytes) -> tuple[object, dict[str, int]]:
    """Loads the code, and returns the engine that holds it and each loop's address by its name."""
    names, _, object_file = code.partition(b"\n")
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), processor())
    engine.add_object_file(llvm.ObjectFileRef.from_data(object_file))
    engine.finalize_object()
    return engine, {name: engine.get_function_address(name) for name in names.decode().split()}
