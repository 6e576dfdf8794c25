"""A user who does random things in the window, and gives random answers to its dialogs.

The actions and controls are found in the window itself, so new ones are tried automatically.
"""

import random
from functools import partial
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QEvent, QObject, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QComboBox,
    QDialog,
    QLineEdit,
    QMenu,
    QMessageBox,
    QPlainTextEdit,
    QSlider,
    QTabBar,
    QWidget,
)

from kernelstudio.gui.canvases.canvas import ViewCanvas
from kernelstudio.gui.export.export_dialog import ExportDialog
from kernelstudio.gui.window.main_window import MainWindow

Key, Button, Modifier = Qt.Key, Qt.MouseButton, Qt.KeyboardModifier
NUMBERS = ("0", "1", "2", "7", "0.5", "40", "-3", "1e-9", "")
WORDS = ("x1*x2", "a x1 + b", "Ann's <b>$5</b>", "密度", "two\twords", " ", "w" * 350)
KEYS = (
    *(Key.Key_Left, Key.Key_Up, Key.Key_PageDown, Key.Key_PageUp, Key.Key_Return, Key.Key_Home),
    *(Key.Key_Delete, Key.Key_Plus, Key.Key_Minus, Key.Key_2),
)
CONTROLS = (
    QAbstractButton,
    QAbstractSpinBox,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QSlider,
    QTabBar,
)
NEVER = {"Ctrl+Q", "Ctrl+W", "Ctrl+Shift+N"}  # which would leave no window, or too many


class RandomUser(QObject):
    def __init__(self, seed, sources):
        super().__init__()
        self.random, self.sources = random.Random(seed), sources
        self.done = []  # in words, to show what led to a failure
        self.written = []  # each file that was chosen, and whether the user ticked Embed the study

    @property
    def window(self):
        return MainWindow.opened[-1]

    def act(self):
        deeds = {
            self.use_a_menu: 10, self.use_a_control: 8, self.use_the_mouse: 6, self.press_a_key: 3,
            self.open_a_file: 1, self.export: 1, self.capture: 2, self.go_to_a_scene: 1,
            self.play: 2, self.save: 1,
        }  # fmt: skip
        (deed,) = self.random.choices(list(deeds), list(deeds.values()))
        self.done.append(deed.__name__)
        deed()
        self.settle()

    def settle(self):
        """Runs the events that are waiting, and answers the dialogs that they open."""
        for _ in range(3):
            QCoreApplication.processEvents()
            QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def use_a_menu(self):
        menus = [each.menu() for each in self.window.menuBar().actions()]
        menu = self.random.choice(menus[:-1])  # Help may open another program
        while menu:
            menu.aboutToShow.emit()
            usable = [
                each
                for each in menu.actions()
                if each.isEnabled() and each.text() and each.shortcut().toString() not in NEVER
            ]
            if not usable:
                return
            action = self.random.choice(usable)
            menu = action.menu()
        self.done.append(action.text())
        action.trigger()

    def use_a_control(self, parent=None):
        controls = [
            each
            for each in (parent or self.window).findChildren(QWidget)
            if isinstance(each, CONTROLS) and each.isVisible() and each.isEnabled()
        ]
        if parent:
            controls = [each for each in controls if not each.inherits("QPushButton")]
        if controls:
            self._use(self.random.choice(controls))

    def _use(self, control):
        self.done.append(f"{type(control).__name__} {control.accessibleName()}")
        if isinstance(control, QAbstractButton):
            control.click()
        elif isinstance(control, QTabBar):
            control.setCurrentIndex(self.random.randrange(control.count()))
        elif isinstance(control, QComboBox | QSlider):
            key = self.random.choice([Key.Key_Up, Key.Key_Down, Key.Key_PageDown, Key.Key_Home])
            for _ in range(self.random.randint(1, 3)):
                QTest.keyClick(control, key)
        else:
            box = control.findChild(QLineEdit) or control
            text = self.random.choice(NUMBERS + WORDS)
            self.done.append(repr(text[:20]))
            box.setFocus()
            box.selectAll()
            (box.insert if isinstance(box, QLineEdit) else box.insertPlainText)(text)
            if control.window() is self.window:
                QTest.keyClick(control, Key.Key_Return)

    def _canvas(self):
        shown = [each for each in self.window.findChildren(ViewCanvas) if each.isVisible()]
        return self.random.choice(shown + shown[:1] * 3) if shown else None

    def use_the_mouse(self):
        if canvas := self._canvas():
            start, end = (
                QPoint(*(round(side * self.random.random()) for side in canvas.size().toTuple()))
                for _ in range(2)
            )
            button = self.random.choice([Button.LeftButton] * 3 + [Button.RightButton])
            end = self.random.choice([start, end])
            QTest.mousePress(canvas, button, pos=start)
            QTest.mouseMove(canvas, end)
            QTest.mouseRelease(canvas, button, pos=end)

    def press_a_key(self):
        if canvas := self._canvas():
            QTest.keyClick(canvas, self.random.choice(KEYS))

    def open_a_file(self):
        self.window.files.open.trigger()

    def export(self):
        self.window.exporting.export.trigger()

    def capture(self):
        self.window.scenes.capture.trigger()

    def go_to_a_scene(self):
        if self.window.bench.scenes:
            tray = self.window.scenes.tray
            tray.strip.setCurrentRow(self.random.randrange(tray.strip.count()))
            tray.go_to.trigger()

    def play(self):
        if self.window.document.lecture is self.window.document:
            self.window.scenes.play.trigger()
        else:
            key = self.random.choice([Key.Key_PageDown, Key.Key_PageUp, Key.Key_Escape])
            QTest.keyClick(self.window.windowHandle(), key)

    def save(self):
        self.window.files.save.trigger()

    def file_to_open(self, *_):
        saved = [path for path, _ in self.written if path.suffix == ".kstudio" and path.exists()]
        return str(self.random.choice([*self.sources, *saved[-1:]])), ""

    def file_to_write(self, parent, title, offered, *_):
        path = self.sources[0].with_name(f"{len(self.written)}{Path(offered).suffix}")
        self.written.append((path, isinstance(parent, ExportDialog) and parent.form.embed_study))
        return str(path), ""

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Show and isinstance(watched, QDialog | QMenu):
            QTimer.singleShot(0, watched, partial(self._answer, watched))
        return False

    def _answer(self, dialog):
        self.done.append(type(dialog).__name__)
        if isinstance(dialog, QMenu):
            dialog.close()
        elif isinstance(dialog, QMessageBox):
            self.random.choice(dialog.buttons()).click()
        else:
            for _ in range(self.random.randrange(4)):
                self.use_a_control(dialog)
            if isinstance(dialog, ExportDialog):
                self._finish_export(dialog)
            else:
                QTest.keyClick(dialog, Key.Key_Return)
                if dialog.isVisible():
                    dialog.reject()

    def _finish_export(self, dialog):
        if dialog.form.options.dpi > 40 and not dialog.form.fault:
            dialog.form.dpi.setValue(40)  # to be quick
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, False)
        dialog.save_button.click()
        for _ in range(200):  # each stage of the drawing takes a turn of the event loop
            QCoreApplication.processEvents()
        assert dialog.form.isEnabled() or not dialog.isVisible()
        dialog.reject()
        dialog.deleteLater()
