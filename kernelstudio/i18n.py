"""Translation through gettext, which serves the window, the figures and the command line."""

import gettext

from kernelstudio.locations import resource

DOMAIN = "kernelstudio"

_catalogue = gettext.NullTranslations()
_language = "en"


def set_language(code: str) -> None:
    global _catalogue, _language
    _catalogue = gettext.translation(DOMAIN, resource("translations"), [code], fallback=True)
    _language = code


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
