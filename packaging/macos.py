"""Which Macs the app runs on."""

import platform
import re
from importlib import metadata


def requirements() -> dict[str, object]:
    """Returns the Info.plist entries with which an older macOS says why it cannot start the app."""
    wheels = "".join(each.read_text("WHEEL") or "" for each in metadata.distributions())
    return {
        "LSMinimumSystemVersion": minimum_version(wheels),
        "LSArchitecturePriority": [platform.machine()],
    }


def minimum_version(wheel_tags: str) -> str:
    """Returns the newest macOS that any wheel needs. pip picks wheels for the Mac that builds."""
    versions = re.findall(r"macosx_(\d+)_(\d+)", wheel_tags)
    return "{}.{}".format(*max((int(major), int(minor)) for major, minor in versions))
