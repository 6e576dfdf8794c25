"""Which Macs the app runs on."""

import platform
import re
from importlib import metadata


def requirements() -> dict[str, object]:
    """For Info.plist, so that an older macOS says why it will not start the app."""
    wheels = "".join(each.read_text("WHEEL") or "" for each in metadata.distributions())
    return {
        "LSMinimumSystemVersion": minimum_version(wheels),
        "LSArchitecturePriority": [platform.machine()],
    }


def minimum_version(wheel_tags: str) -> str:
    """The newest macOS that any wheel asks for. pip picks the wheels for the building Mac."""
    versions = re.findall(r"macosx_(\d+)_(\d+)", wheel_tags)
    return "{}.{}".format(*max((int(major), int(minor)) for major, minor in versions))
