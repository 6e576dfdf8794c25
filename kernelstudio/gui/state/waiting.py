"""Does costly work that the user's next step depends on, such as opening a file.

`wait_for` runs the work on another thread and returns its result, so its caller reads like plain
code. Meanwhile the window goes on painting, and shows the progress and a Cancel button. Keys and
clicks are kept, and are delivered afterwards in their order, so no edit can overtake another.
"""

import sys
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import cache, partial
from importlib import import_module
from time import monotonic
from typing import TypeVar

from PySide6.QtCore import QCoreApplication, QEvent, QEventLoop, QObject, Qt
from PySide6.QtGui import QDropEvent, QGuiApplication, QKeyEvent, QMouseEvent, QWindow
from shiboken6 import isValid

from kernelstudio.gui.state.background import Background, hold_results
from kernelstudio.gui.state.scheduler import Job, Scheduler
from kernelstudio.gui.widgets.deferred import Deferred, OwnTurn
from kernelstudio.gui.widgets.late_paint import paint_later
from kernelstudio.gui.widgets.progress_card import ProgressCard
from kernelstudio.learning.progress import Cancelled, Progress

Result = TypeVar("Result")
_Type = QEvent.Type

# Seconds for which the window simply blocks. Most work is done by then, and nothing else happens.
AT_ONCE = 0.005
# The progress is shown after this many ms. Any sooner, and it would only flicker.
CARD_DELAY_MS = 250
_RELEASES = {_Type.MouseButtonRelease, _Type.KeyRelease}
_PRESSES = {_Type.MouseButtonPress, _Type.MouseButtonDblClick, _Type.KeyPress}
_INPUT = {*_PRESSES, *_RELEASES, _Type.MouseMove, _Type.Wheel, _Type.ContextMenu}


def wait_for(title: str, job: Job[Result], *, may_cancel: bool = True) -> Result:
    """Runs `job` on another thread, and returns its result or raises its error.

    Raises Cancelled if the user cancels. The job must not touch Qt. If it may be cancelled it must
    change nothing, because it runs on unseen until it next reports its progress.
    """
    outcome: Future[Result] = Future()

    def work(progress: Progress) -> None:
        try:
            outcome.set_result(job(progress))
        except Exception as error:
            outcome.set_exception(error)

    background = Background(is_awaited=True)
    background.submit(work)
    if not wait([outcome], AT_ONCE).done:
        try:
            _turns().wait(title, background, may_cancel)
        finally:
            background.cancel()
    return outcome.result()


def import_on_thread(title: str, *modules: str) -> None:
    """Imports modules that do not use Qt, while the window goes on painting."""
    if not sys.modules.keys() >= {*modules}:
        wait_for(title, lambda _: [*map(import_module, modules)], may_cancel=False)


def give_way(title: str) -> None:
    """Lets the window paint between two slow steps that must both run on the window's thread.

    Input is kept for afterwards, as it is in `wait_for`. `title` names the work.
    """
    if not Scheduler.is_synchronous:
        background = Background(is_awaited=True)
        background.submit(lambda progress: None)
        _turns().wait(title, background, may_cancel=False)


def rest_afterwards() -> None:
    """Keeps other work from being added to the slow step that is under way.

    The next paint gets a later turn of the event loop, and other threads' results a turn after it.
    """
    if paint_later() and not Scheduler.is_synchronous:
        hold_results(True)
        _turns().after_paint.request()


def is_waiting() -> bool:
    return bool(_turns().cards)


def afterwards(action: Callable[[], object]) -> None:
    """Calls `action` when the waiting is over, after the input that came before it."""
    _turns().queue.append((_Type.None_, action))


class _Turns(QObject):
    """Holds back the input to every window during a wait, and then delivers it."""

    def __init__(self) -> None:
        super().__init__()
        self.cards: list[ProgressCard] = []  # one for each wait that is under way
        self.queue: deque[tuple[QEvent.Type, Callable[[], object]]] = deque()
        self._windows: list[QWindow] = []
        self._next = Deferred(self, self._deliver)
        self._release = OwnTurn(self, self._release_results)
        self.after_paint = OwnTurn(self, self._release.request)
        self._last_shown = 0.0
        self._delivered: QEvent | None = None

    def wait(self, title: str, background: Background, may_cancel: bool) -> None:
        """Runs the event loop until the job is done. Raises Cancelled."""
        # If the last step of this work showed its progress a moment ago, this step does so too.
        delay = 0 if 1000 * (monotonic() - self._last_shown) < CARD_DELAY_MS else CARD_DELAY_MS
        loop, card = QEventLoop(), ProgressCard(title, may_cancel, delay)
        # The caller's next step gets a turn to itself, apart from the paints before and after it.
        resume = OwnTurn(loop, loop.quit)
        background.finished.connect(lambda _: resume.request())
        # Drawing another thread's result takes many times longer while this job runs Python.
        card.appeared.connect(partial(hold_results, True))
        background.progressed.connect(card.show_share)
        card.cancel_button.clicked.connect(partial(loop.exit, 1))
        self._watch(QGuiApplication.topLevelWindows())
        self.cards.append(card)
        try:
            is_cancelled = loop.exec() != 0
        finally:
            self.cards.pop()
            if isValid(card):
                self._last_shown = monotonic() if card.isVisible() else self._last_shown
                card.dismiss()
            self._next.throttle(0)
            self._release.request()
            paint_later()
        if is_cancelled:
            # What was typed ahead was meant for the result. A held button must still come up.
            self.queue = deque(turn for turn in self.queue if turn[0] in {*_RELEASES, _Type.None_})
            raise Cancelled

    def eventFilter(self, window: QObject, event: QEvent) -> bool:
        kind = event.type()
        if event is self._delivered or not isinstance(window, QWindow):
            return False
        if kind == _Type.ShortcutOverride and (self.cards or self._delivered is None):
            event.accept()  # the key then arrives as a key press, and not as a shortcut
        elif kind == _Type.Close and self.cards:
            event.ignore()
            self.queue.append((kind, lambda: isValid(window) and window.close()))
        elif isinstance(event, QDropEvent) and self.cards:
            event.ignore()  # the cursor shows that nothing can be dropped now
        elif kind not in _INPUT or not event.spontaneous():
            return False
        elif not self._cancels(event):
            if kind == _Type.MouseMove and self.queue and self.queue[-1][0] == kind:
                self.queue.pop()  # a drag needs only the newest place
            self.queue.append((kind, partial(self._send, window, event.clone())))
        return True

    def _cancels(self, event: QEvent) -> bool:
        """Presses Cancel if the event is Escape, or a click on that button."""
        if not (self.cards and event.type() in _PRESSES and isValid(card := self.cards[-1])):
            return False
        if isinstance(event, QMouseEvent):
            is_aimed = card.has_button_at(event.globalPosition().toPoint())
        else:
            is_aimed = isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape
        if is_aimed and card.cancel_button.isVisible():
            card.cancel_button.click()
            return True
        return False

    def _release_results(self) -> None:
        if not any(isValid(card) and card.isVisible() for card in self.cards):
            hold_results(False)

    def _deliver(self) -> None:
        """Delivers one kept event or action, as each may start another wait or open a dialog."""
        if self.cards:
            return
        if not self.queue:
            self._watch([])
            return
        self._next.throttle(0)
        self.queue.popleft()[1]()

    def _send(self, window: QWindow, event: QEvent) -> None:
        self._delivered = event
        try:
            if isValid(window):
                QCoreApplication.sendEvent(window, event)
        finally:
            self._delivered = None

    def _watch(self, windows: list[QWindow]) -> None:
        for window in filter(isValid, self._windows):
            window.removeEventFilter(self)
        self._windows = windows
        for window in windows:
            window.installEventFilter(self)


_turns = cache(_Turns)
