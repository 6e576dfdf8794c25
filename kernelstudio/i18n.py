"""Translation through gettext, which serves the window, the figures and the command line."""

import gettext
from collections.abc import Iterable

from kernelstudio.locations import resource

DOMAIN = "kernelstudio"
LANGUAGES = {"en": "English", "zh_CN": "简体中文"}

_catalogue = gettext.NullTranslations()
_language = "en"


def set_language(code: str) -> None:
    global _catalogue, _language
    _catalogue = gettext.translation(DOMAIN, resource("translations"), [code], fallback=True)
    _language = code


def best_language(preferred: Iterable[str]) -> str:
    """The first of the user's languages, such as `zh-Hans-CN` or `en_GB.UTF-8`, that we have."""
    ours = {code[:2]: code for code in LANGUAGES}
    return next((ours[name[:2]] for name in preferred if name[:2] in ours), "en")


def language() -> str:
    return _language


def tr(message: str) -> str:
    # gettext answers the empty string with the catalogue's header.
    return _catalogue.gettext(message) if message else ""


def trn(singular: str, plural: str, count: int) -> str:
    return _catalogue.ngettext(singular, plural, count)


def later(message: str) -> str:
    """Marks a constant for extraction; `tr` translates it at the moment it is shown."""
    return message
