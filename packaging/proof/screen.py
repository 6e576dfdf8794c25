"""Drives an X display as a user would. It finds windows only by their titles."""

import os
import re
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")

PATIENCE = 180  # seconds for any one step
RETRY = 10  # seconds, after which a key counts as lost


@contextmanager
def virtual_screen() -> Iterator[str]:
    """Starts Xvfb on a free display, and makes this process use it."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            os.environ["DISPLAY"] = f":{int(server.stdout.readline())}"
            yield os.environ["DISPLAY"]
        finally:
            server.terminate()


def wait_for(what: str, look: Callable[[], T]) -> T:
    deadline = time.monotonic() + PATIENCE
    while not (found := look()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Gave up waiting for {what}. The windows: {titles()}")
        time.sleep(0.2)
    return found


def xdotool(*words: object) -> str:
    """Runs xdotool and returns its output, which is empty if no window matches."""
    command = ["xdotool", *map(str, words)]
    return subprocess.run(command, capture_output=True, encoding="utf-8").stdout.strip()


def titles() -> dict[str, str]:
    """Returns the title of each visible window.

    xdotool's own search reads an older property, in which Chinese may be lost.
    """
    windows = xdotool("search", "--onlyvisible", "--name", ".").split()
    return {window: xdotool("getwindowname", window) for window in windows}


def find(title: str) -> str:
    return next((window for window, name in titles().items() if re.search(title, name)), "")


def enter(title: str) -> str:
    """Waits for the window and gives it the keyboard, as there is no window manager to do so."""
    window = wait_for(f"the window {title}", lambda: find(title))
    xdotool("windowfocus", "--sync", window)
    return window


def wait_until_closed(title: str) -> None:
    wait_for(f"the window {title} to close", lambda: not find(title))


def press(*keys: str) -> None:
    xdotool("key", *keys)


def press_until(key: str, title: str, what: str, look: Callable[[], object]) -> None:
    """Presses a key in a window until `look` finds something.

    One press may be lost while the focus passes from a closed dialog.
    """
    next_press = 0.0

    def is_done() -> object:
        nonlocal next_press
        if not (done := look()) and time.monotonic() > next_press and (window := find(title)):
            xdotool("windowfocus", window, "key", key)
            next_press = time.monotonic() + RETRY
        return done

    wait_for(what, is_done)


def click(window: str, right: int, down: int, button: int) -> None:
    """Clicks this many pixels to the right of and below the middle of the window."""
    geometry = xdotool("getwindowgeometry", "--shell", window)
    sizes = dict(line.split("=") for line in geometry.splitlines())
    x, y = int(sizes["WIDTH"]) // 2 + right, int(sizes["HEIGHT"]) // 2 + down
    xdotool("mousemove", "--window", window, x, y, "click", button)
