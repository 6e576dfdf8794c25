"""Someone at the window, with a mouse and a keyboard."""

import numpy as np
from PySide6.QtCore import QPoint, Qt

from kernelstudio.learning.solution import solve

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
PATIENCE = 60_000


class Learner:
    def __init__(self, qtbot, window):
        self.qtbot, self.window, self.bench = qtbot, window, window.bench
        self.arrival = None  # the solution when the step began
        self.hints = []  # those of the step's own that were in sight when the learner paused

    @property
    def pane(self):
        return self.window.lessons.pane

    @property
    def tool(self):
        return self.window.dock.page

    @property
    def solution(self):
        self.wait(lambda: self.bench.live.is_current)
        return self.bench.live.solved.solution

    @property
    def fit(self):
        return self.solution.classifier

    @property
    def dataset(self):
        return self.bench.study.dataset

    def value(self, name):
        return self.bench.study.settings.values[name]

    def solved_with(self, **values):
        return solve(self.dataset, self.bench.study.settings.with_values(**values))

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)

    def settle(self):
        """Waits until the views and the open tool are up to date, and records any hint."""
        self.wait(lambda: self.bench.live.is_current and not self._is_tool_busy())
        if self.pane and self.pane.attempt and self.pane.attempt.hint():
            self.hints.append(self.pane.attempt.miss)

    @property
    def page(self):
        return self.pane.page

    def predict(self, answer):
        """Clicks the words of the choice with this index, or types the number."""
        prediction = self.page.prediction
        if prediction.number.isVisible():
            self.type(prediction.number, str(answer))
        else:
            self.press(prediction.choices[answer].words)

    def undo(self):
        self.bench.history.undo()
        self.settle()

    def _is_tool_busy(self):
        return bool(self.window.dock.name) and not self.tool.is_settled

    def press(self, button):
        assert button.isVisible() and button.isEnabled()
        self.qtbot.mouseClick(button, LEFT, pos=QPoint(8, button.height() // 2))
        self.settle()

    def key(self, widget, key):
        self.qtbot.keyClick(widget, key)
        self.settle()

    def open_tab(self, title):
        """Clicks the tool's tab, after checking that the task names it exactly."""
        assert f"“{title}”" in self.page.task.text()
        bar = self.window.dock.pane.tabBar()
        index = [bar.tabText(n) for n in range(bar.count())].index(title)
        self.qtbot.mouseClick(bar, LEFT, pos=bar.tabRect(index).center())
        self.settle()
        return self.tool

    def choose(self, box, name):
        box.showPopup()
        box.view().setCurrentIndex(box.model().index(box.findData(name), 0))
        self.key(box.view(), Qt.Key.Key_Return)

    def choose_space(self, name):
        self.choose(self.window.kernel_panel.space, name)

    def type(self, box, text):
        assert box.isVisible()
        box.selectAll()
        self.qtbot.keyClicks(box, text)
        self.key(box, Qt.Key.Key_Return)

    def set(self, name, value):
        self.type(self.window.kernel_panel.rows[name].box, str(value))

    def slide(self, name, key, until):
        slider = self.window.kernel_panel.rows[name].slider
        while not until():
            before = slider.value()
            self.key(slider, key)
            assert slider.value() != before, "the slider has reached its end"

    def spot(self, place, canvas=None):
        canvas = canvas or self.window.views.original
        x, y = canvas.view.to_pixels(canvas.view.to_places(np.array(place, dtype=float)))
        return QPoint(round(x), round(canvas.height() - y))

    def click(self, place, button=LEFT, keys=Qt.KeyboardModifier.NoModifier):
        self.qtbot.mouseClick(self.window.views.original, button, keys, self.spot(place))
        self.settle()

    def drag(self, start, end, canvas=None):
        canvas = canvas or self.window.views.original
        self.sweep(canvas, self.spot(start, canvas), self.spot(end, canvas))

    def delete(self, place):
        self.click(place)
        self.key(self.window.views.original, Qt.Key.Key_Delete)

    def sweep(self, canvas, start, end):
        self.qtbot.mousePress(canvas, LEFT, pos=start)
        self.qtbot.mouseMove(canvas, (start + end) / 2)
        self.qtbot.mouseMove(canvas, end)
        self.qtbot.mouseRelease(canvas, LEFT, pos=end)
        self.settle()
