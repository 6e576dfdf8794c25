"""The messages that explain why Qt cannot start on this computer. This module imports no Qt."""

import ctypes
import os
import sys
from importlib.util import find_spec
from pathlib import Path

from kernelstudio.i18n import tr

_PACKAGES = {
    "Debian, Ubuntu": "sudo apt install libegl1 libgl1 libglib2.0-0 libfontconfig1 libdbus-1-3"
    " libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0",
    "Fedora": "sudo dnf install libglvnd-egl libglvnd-glx libxkbcommon-x11 xcb-util-cursor"
    " xcb-util-wm xcb-util-keysyms",
}


def missing_library(reason: str) -> str:
    lines = [tr("The window cannot start: {reason}").format(reason=reason)]
    if sys.platform == "linux":
        lines.append(tr("Install Qt's system libraries:"))
        lines += [f"  {system}: {command}" for system, command in _PACKAGES.items()]
    else:
        lines.append(tr("Install Kernel Studio again, or run: pip install PySide6-Essentials"))
    return "\n".join(lines)


def platform_failure(qt_message: str) -> str:
    """Returns the real cause of Qt's failure, as Qt's own message always names the same library."""
    platform = os.environ.get("QT_QPA_PLATFORM", "xcb")
    if sys.platform != "linux" or not platform.startswith(("xcb", "wayland")):
        return qt_message.strip()
    display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    if display and (reason := _why_x11_does_not_load()):
        return missing_library(reason)
    if display and not os.environ.get("DISPLAY") and getattr(sys, "frozen", False):
        return tr("The window cannot start: under Wayland, this app needs XWayland.")
    cause = (
        tr("The window cannot start: the display {name} does not respond.").format(name=display)
        if display
        else tr("The window cannot start: there is no display.")
    )
    advice = tr(
        "Run Kernel Studio on a desktop or through `ssh -X`, or install xvfb and use `xvfb-run`."
        " `kernelstudio solve` and `kernelstudio export` need no display."
    )
    return f"{cause}\n{advice}"


def _why_x11_does_not_load() -> str:
    spec = find_spec("PySide6")
    assert spec and spec.origin
    try:
        ctypes.CDLL(str(Path(spec.origin).parent / "Qt/plugins/platforms/libqxcb.so"))
    except OSError as error:
        return str(error)
    return ""
