import json
from typing import NamedTuple

import pytest

from kernelstudio.cli import main


class Run(NamedTuple):
    code: int
    out: str
    err: str


def no_such_number(name):
    raise AssertionError(f"{name} is not JSON")


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Runs a command line in an empty folder. Words of a string are split at spaces."""
    monkeypatch.chdir(tmp_path)

    def command(words, *more):
        code = main([*words.split(), *map(str, more)])
        return Run(code, *capsys.readouterr())

    return command


@pytest.fixture
def report(run):
    def parsed(words, *more):
        code, out, err = run(words, *more, "--json")
        assert code == 0, err
        return json.loads(out, parse_constant=no_such_number)

    return parsed
