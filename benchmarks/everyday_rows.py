"""Times how long each everyday action stalls the window, on the example that the app opens with.

Each action is done for the first time, so its imports and its new text count too.
"""

from collections.abc import Callable, Iterator
from functools import partial

from benchmarks.real_window import choose, close, launch, longest_stall, pause, run_until, settle
from benchmarks.table import Row, all_under
from kernelstudio.gui.lessons.lesson_menu import LessonMenu
from kernelstudio.tools.catalogue import TOOLS

WORK = "longest stall during an everyday action"
AFTERWARDS_MS = 200
LESSONS_APART = 5  # in a quick run

Actions = Iterator[tuple[str, Callable[[], object]]]


def _settings(window) -> Actions:
    panel = window.kernel_panel
    for kind, box in (("model", panel.model), ("kernel or lift", panel.space)):
        for name in filter(None, map(box.itemData, range(box.count()))):
            if name != box.currentData():
                yield f"choose the {kind} {name}", partial(choose, box, name)
                window.bench.history.undo()
                settle(window)


def _tools(window) -> Actions:
    for name, tool in TOOLS.items():
        yield f"open the tool {name}", partial(window.open_tool, name)
        for tab in tool.tabs[1:]:
            yield f"open the tab {tab.name} of {name}", partial(window.dock.pane.show_tab, tab.name)
    yield "close the tool", partial(window.open_tool, "")


def _scenes(window) -> Actions:
    def capture() -> None:
        window.scenes.capture.trigger()
        run_until(lambda: window.scenes.tray.thumbnails.are_ready)

    yield "capture a scene", capture
    yield "undo the capture", window.bench.history.undo


def _lessons(window, quick: bool) -> Actions:
    yield "open the menu of lessons", window.findChild(LessonMenu).aboutToShow.emit
    window.document.mark_clean()
    for lesson in window.lessons.bundled()[:: LESSONS_APART if quick else 1]:
        yield f"start the lesson {lesson.name}", partial(window.start_lesson, lesson)
        yield f"go to the second step of {lesson.name}", window.lessons.pane.next.click


def actions(window, quick: bool) -> Actions:
    yield from _settings(window)
    yield from _tools(window)
    yield from _scenes(window)
    yield from _lessons(window, quick)


def finish(window, action: Callable[[], object]) -> None:
    action()
    settle(window)
    run_until(lambda: not window.dock.name or window.dock.page.is_settled)


def rows(quick: bool) -> Iterator[Row]:
    window, stalls = launch(), []
    settle(window)
    pause(500)  # the launch ends by typesetting the panel's formula
    for case, action in actions(window, quick):
        stall = longest_stall(partial(finish, window, action), AFTERWARDS_MS)
        stalls.append(Row(WORK, case, stall, None))
        yield stalls[-1]
    yield all_under(WORK, f"200 points: {len(stalls)} actions", stalls, 50)
    close(window)
