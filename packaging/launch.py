"""Where the self-contained app starts."""

import os
import sys

from kernelstudio.cli import main

# PyInstaller gives matplotlib a new folder each time, so every launch would index the fonts anew.
os.environ.pop("MPLCONFIGDIR", None)
# The loader has already read LD_LIBRARY_PATH. Restore it, so that programs that the app starts do
# not get our libraries.
if sys.platform == "linux":
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", ""):
        os.environ["LD_LIBRARY_PATH"] = original

# The app has no other Python with which to run the compiler of the solver's loops.
if sys.argv[1:4] == ["-P", "-m", "kernelstudio.learning.compiled.compiler"]:
    from kernelstudio.learning.compiled import compiler

    sys.exit(compiler.main())

sys.exit(main())
