"""Where the self-contained app starts."""

import os
import sys
from importlib import import_module

from kernelstudio.cli import main

# PyInstaller gives matplotlib a new folder each time, so every launch would index the fonts anew.
os.environ.pop("MPLCONFIGDIR", None)
# The loader has already read LD_LIBRARY_PATH. Restore it, so that programs that the app starts do
# not get our libraries.
if sys.platform == "linux":
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", ""):
        os.environ["LD_LIBRARY_PATH"] = original

# The app has no other Python with which to run the modules that need a process of their own.
PROGRAMS = ("kernelstudio.learning.compiled.compiler", "kernelstudio.gui.files.clipboard_reader")
if sys.argv[1:4] in (["-P", "-m", name] for name in PROGRAMS):
    sys.exit(import_module(sys.argv[3]).main())

sys.exit(main())
