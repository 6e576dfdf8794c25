"""Where the bundled resources and the manual are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent


def resource(*parts: str) -> Path:
    return _bundled("resources").joinpath(*parts)


def manual_folder() -> Path:
    return _bundled("docs")


def _bundled(folder: str) -> Path:
    """Returns the path of a bundled folder.

    An installed app has the folder inside the package, and a checkout has it next to the package.
    """
    return _PACKAGE / folder if (_PACKAGE / folder).is_dir() else _PACKAGE.parent / folder
