"""Starts the window."""

import builtins
import gc
import os
import signal
import sys
import warnings
from pathlib import Path
from typing import TYPE_CHECKING

from kernelstudio.gui.window.start_failure import missing_library, platform_failure
from kernelstudio.i18n import set_language, terminal_language, tr

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

    from kernelstudio.gui.window.main_window import MainWindow

CANNOT_START = 1
# Seconds for which the solver may keep the interpreter while the window waits. With the default
# of 5 ms, each of a frame's many calls into Qt and Agg would wait that long to come back.
SWITCH_INTERVAL = 0.0002
_PLAIN_IMPORT = builtins.__import__


def run(path: Path | None) -> int:
    set_language(terminal_language())  # for a failure to start; the window chooses its own
    try:
        application = start_application()
    except ImportError as error:
        print(missing_library(str(error)), file=sys.stderr)
        return CANNOT_START
    from kernelstudio.gui.state import background
    from kernelstudio.gui.window import crash

    crash.install()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's handler would wait for the next event
    open_first_window(path)
    code = application.exec()
    background.stop_all()
    return code


def prepare_process() -> None:
    """Does the part of the start-up that does not need Qt."""
    # The matrices are small, so BLAS threads only take the core that the window needs.
    for library in ("OPENBLAS", "MKL", "OMP"):
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")
    # Qt would share out the copying of each picture among threads, and then wait for them.
    os.environ.setdefault("QT_NO_GUI_THREADPOOL", "1")
    sys.setswitchinterval(SWITCH_INTERVAL)
    gc.disable()  # already now, as imports make much to scan and nothing to collect
    import matplotlib.artist

    # As it loads, matplotlib writes a table of properties into the help of each of its classes.
    # That takes a tenth of the launch, and nobody can read that help here.
    matplotlib.artist.kwdoc = lambda artist: ""
    import kernelstudio.commands.examples
    import kernelstudio.explain.advice
    import kernelstudio.figures.lifted.view
    import kernelstudio.figures.original.view
    import kernelstudio.figures.support.view  # noqa: F401
    from kernelstudio.figures.setup.rc_params import use_defaults
    from kernelstudio.figures.setup.threads import let_threads_draw

    use_defaults()
    let_threads_draw()
    # The status line says it once, in plain words.
    warnings.filterwarnings("ignore", r"Glyph \d+ .* missing from font")


def start_application() -> "QApplication":
    prepare_process()
    from PySide6.QtCore import QLoggingCategory, QtMsgType, qInstallMessageHandler

    # PySide's own import reads the source of every module, for a feature that is not used here.
    builtins.__import__ = _PLAIN_IMPORT

    from kernelstudio.gui.window.application import Application

    def report_failure(kind: QtMsgType, context: object, message: str) -> None:
        if kind == QtMsgType.QtFatalMsg:  # Qt would abort once this returns
            print(platform_failure(message), file=sys.stderr, flush=True)
            os._exit(CANNOT_START)

    qInstallMessageHandler(report_failure)
    application = Application()
    qInstallMessageHandler(None)
    # Qt would print a line for each installed font that lacks a name's script.
    QLoggingCategory.setFilterRules("qt.text.font.db=false")

    from kernelstudio.gui.state.garbage_collector import collect_on_this_thread
    from kernelstudio.gui.widgets.appearance import appearance
    from kernelstudio.gui.widgets.focus_ring import follow_focus
    from kernelstudio.gui.window.language import apply_language
    from kernelstudio.gui.window.notation_menu import apply_notation

    collect_on_this_thread(application)
    apply_language()
    apply_notation()
    appearance.install()
    application.focusChanged.connect(follow_focus)
    return application


def open_first_window(path: Path | None) -> "MainWindow":
    from PySide6.QtCore import QTimer

    from kernelstudio.commands.examples import OPENING
    from kernelstudio.gui.state.document import Document
    from kernelstudio.gui.state.workbench import Workbench
    from kernelstudio.gui.window.main_window import MainWindow

    document = Document(Workbench(OPENING.study()))
    document.reset(document.bench.study, tr(OPENING.title))
    window = MainWindow(document)
    if not path:
        window.welcome.offer()
    window.show()

    def greet() -> None:
        if path:
            window.files.open_path(path)
        window.files.offer_recovery()

    QTimer.singleShot(0, window, greet)
    # What exists now lives to the end, and scanning it again would stall a drag.
    gc.freeze()
    return window
