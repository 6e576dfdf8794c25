"""The `kernelstudio` command. It imports only what the chosen job needs, to start quickly."""

import gc
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from kernelstudio.cli.names import COMMANDS
from kernelstudio.figures.setup.environment import ignore_matplotlib_setup


def main(argv: Sequence[str] | None = None) -> int:
    ignore_matplotlib_setup()
    arguments = list(sys.argv[1:] if argv is None else argv)
    if not arguments or (len(arguments) == 1 and _is_for_the_window(arguments[0])):
        from kernelstudio.gui.window.app import run

        return run(Path(arguments[0]) if arguments else None)

    # threadpoolctl reaches only the libraries that are loaded, and SciPy's may come later.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # The imports make many objects and no garbage, so the collector should not scan them often.
    gc.set_threshold(50_000)
    from kernelstudio.cli.running import run_command

    return run_command(arguments)


def _is_for_the_window(argument: str) -> bool:
    if argument in COMMANDS or argument.startswith("-"):
        return False
    # Without a console, only the window can say that a file is not there.
    return sys.stderr is None or os.path.lexists(argument)
