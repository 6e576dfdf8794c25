import json
import subprocess
import sys

# The hooks belong to the whole process, so each case has a process of its own.
START = """
import json, sys, threading
from PySide6.QtCore import QEvent, QStandardPaths, QTimer
from PySide6.QtWidgets import QApplication, QMessageBox
from kernelstudio.gui.window import crash

QStandardPaths.writableLocation = lambda kind: sys.argv[1]
app = QApplication([])
app.setQuitOnLastWindowClosed(False)
crash.install()

def dismiss():
    boxes = [w for w in app.topLevelWidgets() if isinstance(w, QMessageBox) and w.isVisible()]
    print(json.dumps([box.text() for box in boxes]))
    for box in boxes:
        box.close()

def in_a_thread():
    thread = threading.Thread(target=lambda: [][1])
    thread.start()
    thread.join()
    app.sendPostedEvents(None, QEvent.Type.MetaCall)  # on Windows a timer would overtake the report

def play(*steps):
    QTimer.singleShot(5, (lambda: play(*steps[1:])) if steps[1:] else app.quit)
    steps[0]()

divide = lambda: 1 / 0
"""


def run(folder, code):
    done = subprocess.run([sys.executable, "-c", START + code, folder], capture_output=True)
    return done.returncode, [json.loads(line) for line in done.stdout.splitlines()]


def test_each_fault_is_logged_and_shown_once_and_the_program_goes_on(tmp_path):
    steps = "divide, divide, dismiss, divide, dismiss, in_a_thread, dismiss"
    code, shown = run(tmp_path, f"QTimer.singleShot(0, lambda: play({steps})); app.exec()")
    assert (code, [len(texts) for texts in shown]) == (0, [1, 0, 1])
    assert "still open" in shown[0][0] and str(tmp_path / "errors.log") in shown[0][0]
    log = (tmp_path / "errors.log").read_text()
    assert (log.count("ZeroDivisionError"), log.count("IndexError")) == (1, 1)


def test_an_error_that_ends_the_program_is_shown_even_without_a_log(tmp_path):
    (tmp_path / "file").touch()
    code, ((text,),) = run(tmp_path / "file", "QTimer.singleShot(0, dismiss); divide()")
    assert (code, text.strip()) == (1, "An unexpected error has stopped Kernel Studio.")


# Each of these ended the process with a segmentation fault, when another override ran after it.
OVERRIDES = """
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QVBoxLayout, QWidget

class Sound(QWidget):
    def event(self, event): return super().event(event)
    def sizeHint(self): return QSize(50, 50)

def fail_in(name):
    window, faulty = Sound(), type("Faulty", (QWidget,), {name: lambda *_: [][1]})()
    faulty.setMinimumSize(20, 20)
    column = QVBoxLayout(window)
    column.addWidget(faulty)
    column.addWidget(Sound())
    window.installEventFilter(faulty)
    window.show()
    window.repaint()
    app.processEvents()
    app.processEvents()  # which shows the report
    window.hide()

for name in ("paintEvent", "resizeEvent", "showEvent", "event", "eventFilter", "sizeHint"):
    crash.install()  # afresh, as one fault is reported only once
    fail_in(name)
    dismiss()

class Unsaved(QWidget):
    def closeEvent(self, event): divide()

window = Unsaved()
window.show()
print(json.dumps([window.close(), window.close()]))
"""


def test_an_error_in_a_method_that_qt_calls_is_shown_and_the_program_goes_on(tmp_path):
    code, (*shown, closed) = run(tmp_path, OVERRIDES)
    assert (code, [len(texts) for texts in shown]) == (0, [1] * 6)
    assert closed == [False, True]  # a window stays once, so that its work can be saved
