"""Says in words which pairs of classes are linearly separable."""

from collections.abc import Mapping

from kernelstudio.i18n import tr
from kernelstudio.learning.training import Pair


def pair_name(pair: Pair, names: tuple[str, ...]) -> str:
    positive = names[pair.positive]
    negative = tr("the rest") if pair.negative is None else names[pair.negative]
    return tr("{positive} vs {negative}").format(positive=positive, negative=negative)


def separable_count(answers: Mapping[Pair, bool | None]) -> str:
    words = tr("Linearly separable pairs: {count} of {total}")
    if any(pair.negative is None for pair in answers):
        words = tr("Linearly separable from the rest: {count} of {total} classes")
    return words.format(count=sum(map(bool, answers.values())), total=len(answers))


def separable_pairs(answers: Mapping[Pair, bool | None], names: tuple[str, ...]) -> list[str]:
    """Lines that count the separable pairs, and name all the others."""
    lines = [separable_count(answers)]
    for answer, words in (
        (False, tr("Not linearly separable: {pairs}")),
        (None, tr("Maybe linearly separable: {pairs}")),
    ):
        if pairs := [pair_name(pair, names) for pair, it in answers.items() if it is answer]:
            lines.append(words.format(pairs=tr(", ").join(pairs)))
    return lines
