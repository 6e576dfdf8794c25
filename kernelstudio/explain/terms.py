"""Finds the glossary's terms in a text, in the reader's language and notation."""

import re
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from kernelstudio.explain.glossary import GLOSSARY, Term
from kernelstudio.i18n import language, tr
from kernelstudio.notation import notated

# Chinese has no spaces, so only these letters can make a spelling part of a longer word.
_LETTER = "[A-Za-zᵣ]"


class Mention(NamedTuple):
    """A glossary term, and its position in a text."""

    start: int
    stop: int
    term: Term


def mentions(text: str) -> list[Mention]:
    """Every term in the text, in order. Where two overlap, the longer spelling counts."""
    pattern, terms = _spellings(language(), notated("λ"))
    return [Mention(*found.span(), terms[found[1]]) for found in pattern.finditer(text)]


def terms_in(text: str) -> list[Term]:
    """The different terms in the text, in order."""
    return list(dict.fromkeys(mention.term for mention in mentions(text)))


def _in_both_cases(spelling: str) -> tuple[str, ...]:
    """A word with a small first letter and with a capital. A symbol such as C has one form."""
    if not re.match("[A-Za-z][a-z]", spelling):
        return (spelling,)
    return spelling[0].lower() + spelling[1:], spelling[0].upper() + spelling[1:]


@lru_cache(1)
def _spellings(*preferences: str) -> tuple[re.Pattern[str], dict[str, Term]]:
    """A pattern for all the spellings, and each one's term. `preferences` only keys the cache."""
    terms = {
        written: term
        for term in chain(*GLOSSARY.values())
        for spelling in (tr(term.name), *re.split("; |；", tr(term.also)))
        if spelling
        for written in _in_both_cases(spelling)
    }
    choices = "|".join(map(re.escape, sorted(terms, key=len, reverse=True)))
    # A Latin spelling must be a whole word, or its plural. "Ctrl+C" is a key and not a term.
    start, end = f"(?:(?<!{_LETTER}|[+])|(?![ -~]))", f"(?:(?<![ -~])(?!ᵣ)|(?:e?s)?(?!{_LETTER}))"
    return re.compile(f"{start}({choices}){end}"), terms


def glossary_page() -> str:
    """The manual's page of all the terms, in Markdown."""
    introduction = tr("The app shows these explanations when you rest the mouse on a term.")
    paragraphs = [f"# {tr('Glossary')}", introduction]
    for title, terms in GLOSSARY.items():
        paragraphs.append(f"## {tr(title)}")
        paragraphs += [f"### {tr(term.name)}\n\n{tr(term.meaning)}" for term in terms]
    return "\n\n".join(paragraphs) + "\n"
