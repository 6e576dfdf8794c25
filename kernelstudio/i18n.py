"""Translation through gettext, which serves the window, the figures and the command line."""

import gettext
import os
import sys
from collections.abc import Iterable
from functools import reduce

from kernelstudio.locations import resource
from kernelstudio.notation import notated

DOMAIN = "kernelstudio"
LANGUAGES = {"en": "English", "zh_CN": "简体中文"}
_VARIABLES = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")  # the first that is set decides
_FULL_WIDTH_STOPS = ("。", "？", "！", "：")

_catalogue = gettext.NullTranslations()
_language = "en"


class Verbatim(str):
    """A word of the user's own, which `tr` must not translate."""


def set_language(code: str) -> None:
    global _catalogue, _language
    _catalogue = gettext.translation(DOMAIN, resource("translations"), [code], fallback=True)
    _language = code


def best_language(preferred: Iterable[str]) -> str:
    """The first supported one of the user's languages, such as `zh-Hans-CN` or `en_GB.UTF-8`."""
    ours = {code[:2]: code for code in LANGUAGES}
    return next((ours[name[:2]] for name in preferred if name[:2] in ours), "en")


def terminal_language() -> str:
    """The system's language, found without Qt. A terminal on macOS sets LANG, as on Linux."""
    names = next(filter(None, map(os.environ.get, _VARIABLES)), "")
    if sys.platform == "win32" and not names:
        import ctypes
        import locale

        names = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    return best_language(names.split(":"))


def language() -> str:
    return _language


def tr(message: str) -> str:
    # gettext answers the empty string with the catalogue's header.
    if not message or isinstance(message, Verbatim):
        return message
    return notated(_catalogue.gettext(message))


def trn(singular: str, plural: str, count: int) -> str:
    return notated(_catalogue.ngettext(singular, plural, count))


def tr_noop(message: str) -> str:
    """Marks a constant for extraction; `tr` translates it at the moment it is shown."""
    return message


def sentences(*parts: str) -> str:
    """Joins the sentences that are not empty. No space is added after a Chinese full stop."""
    spaced = (part if part.endswith(_FULL_WIDTH_STOPS) else f"{part} " for part in parts if part)
    return "".join(spaced).rstrip()


def clauses(*parts: str) -> str:
    """Joins one or more phrases with the language's comma. A list of names takes `tr(", ")`."""
    pair = tr("{first}, {second}")
    return reduce(lambda first, second: pair.format(first=first, second=second), parts)
