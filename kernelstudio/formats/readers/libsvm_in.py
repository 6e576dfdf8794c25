"""Reads LIBSVM's sparse data: a label, then index:value for each feature that is not 0."""

import re
from collections.abc import Sequence
from dataclasses import replace

from kernelstudio.errors import InputError
from kernelstudio.formats.tables.cells import is_number, tidy
from kernelstudio.formats.tables.layout import SAMPLE
from kernelstudio.formats.tables.table import Heading, Row, Table, check_size, tabulate
from kernelstudio.i18n import tr

_FEATURE = re.compile(r"(\d{1,9}):([^:,;]+)", re.ASCII)


def libsvm_table(lines: Sequence[str]) -> Table | None:
    bare = [
        (n, text) for n, line in enumerate(lines, 1) if (text := line.partition("#")[0].strip())
    ]
    sample = [_parsed(text) for _, text in bare[:SAMPLE]]
    sparse = sum(bool(features) for _, features in filter(None, sample))
    if not sparse or sparse < sample.count(None):
        return None
    if bare[0][1].startswith("svm_type"):
        raise InputError(
            tr(
                "This file is a LIBSVM model, not a file of points. Open the data file that the"
                " model was trained on."
            )
        )
    check_size(len(bare), sum(text.count(":") for _, text in bare) // len(bare))

    parsed = [(line, _parsed(text)) for line, text in bare]
    used = {index for _, entry in parsed if entry for index in entry[1]}
    first = 0 if 0 in used else 1  # scikit-learn writes indices from 0
    indices = range(first, max(*used, first + 1) + 1)
    check_size(len(bare), len(indices))
    rows = [
        Row(line, [*(entry[1].get(i, "0") for i in indices), entry[0]] if entry else ())
        for line, entry in parsed
    ]
    headings = [*(Heading(f"x{i}", i) for i in indices), Heading("label", None, "label")]
    return replace(tabulate(headings, rows, "point"), is_sparse=True)


def _parsed(line: str) -> tuple[str, dict[int, str]] | None:
    """Returns a line's label, which may be empty, and its features. None if it is not a LIBSVM
    line.
    """
    words = [word for word in tidy(line).split() if not word.startswith("qid:")]
    label = words.pop(0) if words and ":" not in words[0] else ""
    matches = (_FEATURE.fullmatch(word) for word in words)
    features = {int(match[1]): match[2] for match in matches if match}
    # A number alone is the label of a point at the origin. A word alone is probably a title.
    if len(features) < len(words) or not (features or is_number(label)):
        return None
    return label, features
