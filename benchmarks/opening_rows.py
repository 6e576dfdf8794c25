"""Times opening a CSV file of 20,000 rows and 50 columns of mixed types, with missing values."""

from collections.abc import Iterator
from time import process_time

import numpy as np

from benchmarks.table import Row
from kernelstudio.formats.readers.data_file import DataFile
from kernelstudio.formats.tables.importing import Choices, import_dataset
from kernelstudio.learning.analysis.tuning import suited_settings
from kernelstudio.learning.settings import Settings

ROWS, COLUMNS = 20_000, 50
WORDS = np.array(["north", "south", "east", "west", "centre"])


def _numbers(random: np.random.Generator) -> list[str]:
    return [f"{value:.3f}" for value in random.normal(50, 20, ROWS)]


def _with_gaps(random: np.random.Generator) -> list[str]:
    return np.where(random.random(ROWS) < 0.1, "NA", _numbers(random)).tolist()


def _words(random: np.random.Generator) -> list[str]:
    return np.where(random.random(ROWS) < 0.05, "", random.choice(WORDS, ROWS)).tolist()


def _flags(random: np.random.Generator) -> list[str]:
    return random.choice(["True", "False"], ROWS).tolist()


def _dates(random: np.random.Generator) -> list[str]:
    return random.integers(15_000, 20_000, ROWS).astype("datetime64[D]").astype(str).tolist()


def _money(random: np.random.Generator) -> list[str]:
    return [f'"${amount:,}"' for amount in random.integers(500, 90_000, ROWS).tolist()]


def _text(random: np.random.Generator) -> list[str]:
    return [f"order {number:x}" for number in random.integers(1 << 30, size=ROWS).tolist()]


# The ten kinds of column that repeat across the mixed table.
MIXED = (*[_numbers] * 2, *[_with_gaps] * 2, *[_words] * 2, _flags, _dates, _money, _text)


def _file(makers: tuple) -> DataFile:
    random = np.random.default_rng(0)
    columns = [makers[place % len(makers)](random) for place in range(COLUMNS)]
    header = [*(f"column{place}" for place in range(COLUMNS)), "class"]
    rows = [header, *zip(*columns, _flags(random), strict=True)]
    return DataFile("table.csv", "\n".join(map(",".join, rows)).encode())


def _opening(file: DataFile) -> float:
    """Returns the milliseconds to read the file's bytes and choose the table's settings."""
    began = process_time()
    dataset = import_dataset(file.table(), Choices(whole_table=True)).dataset
    suited_settings(dataset, Settings())
    elapsed = 1000 * (process_time() - began)
    if len(dataset) != ROWS:
        raise RuntimeError(f"only {len(dataset)} rows were opened")
    return elapsed


def rows(quick: bool) -> Iterator[Row]:
    files = _file(MIXED), _file((_numbers,))
    runs = [[*map(_opening, files)] for _ in range(1 if quick else 3)]
    mixed, numbers = np.min(runs, axis=0).tolist()
    case = f"{ROWS:,} rows of {COLUMNS} mixed columns, beside numbers"
    yield Row("opening a table", case, mixed, numbers, target=1 / 2)
