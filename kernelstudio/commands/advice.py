"""Sentences that tell the user which option changes how a table is read.

A reader's notes and questions name the options that apply. The window has a control for each, so
only the command line and the API add these sentences.
"""

from collections.abc import Callable, Iterable

from kernelstudio.i18n import sentences, tr, tr_noop

_ADVICE = {
    "encoding": tr_noop("To choose the encoding, use {flag}."),
    "sheet": tr_noop("To read another sheet, use {flag}."),
    "decimal": tr_noop("To choose the decimal separator, use {flag}."),
    "dates": tr_noop("To say which comes first, use {flag}."),
    "missing": tr_noop("To choose between filling and skipping, use {flag}."),
    "categories": tr_noop("To treat every value in the column as a category, use {flag}."),
    "features": tr_noop("To choose the features yourself, use {flag}."),
    "x": tr_noop("To choose the first coordinate, use {flag}."),
    "y": tr_noop("To choose the second coordinate, use {flag}."),
    "label": tr_noop("To choose the column of classes, use {flag}."),
    "target": tr_noop("To choose the values for a regression, use {flag}."),
    "no_label": tr_noop("If there is nothing to predict, use {flag}."),
    "id": tr_noop("To choose the column that names the rows, use {flag}."),
    "weight": tr_noop("To train with these weights, use {flag}."),
    "positive": tr_noop("To compare one class with the rest, use {flag}."),
    "negative": tr_noop("To compare that class with just one other class, add {flag}."),
}


def with_advice(text: str, options: Iterable[str], spelt: Callable[[str], str]) -> str:
    """Adds a sentence for each option. `spelt` turns an option's name into what the user types."""
    return sentences(text, *(tr(_ADVICE[name]).format(flag=spelt(name)) for name in options))
