"""Records the answers of the command line and the API. With release 1.0.0, it writes `outputs/`:

PYTHONPATH=path/to/1.0.0 python tests/released/record.py

The tests ask the same of today's code. A pinned answer changes only if it was wrong. The studies
and figures in `outputs/` were stored by releases 1.0.0 and 1.1.0, and are never made again.
"""

import inspect
import io
import json
import re
import shlex
from contextlib import chdir, redirect_stdout
from pathlib import Path

import kernelstudio
from kernelstudio.cli import main

HERE = Path(__file__).resolve().parent
INPUTS, OUTPUTS = HERE / "inputs", HERE / "outputs"
COMMANDS = [
    line
    for line in (HERE / "commands.txt").read_text(encoding="utf-8").splitlines()
    if line and not line.startswith("#")
]
# Each file, with the command whose last flag writes it.
LIBSVM = {
    "points.libsvm": "solve pets.csv --libsvm-data",
    "linear.model": "solve pets.csv --kernel linear --libsvm-model",
    "polynomial.model": "solve gbk.csv --encoding gbk --kernel poly --C 50 --libsvm-model",
    "gaussian.model": "solve pets.csv --gamma 0.02 --model hard --libsvm-model",
}


def run(command, *more):
    with chdir(INPUTS), redirect_stdout(io.StringIO()) as output:
        assert main([*shlex.split(command, comments=True), *map(str, more)]) == 0, command
    return output.getvalue()


def answer(command):
    return json.loads(run(command, "--json"))


def flags():
    """What each command's help lists: its flags, and their choices as `--flag=choice`."""
    listed = {}
    for command in ("", "solve", "export", "mercer", "menu-entry"):
        text = run(command, "--help")
        found = set(re.findall(r"(?<![\w-])--?[A-Za-z][\w-]*", text))
        for flag, choices in re.findall(r"(--[\w-]+) \{(.*?)\}", text):
            found |= {f"{flag}={choice}" for choice in choices.split(",")}
        listed[command] = sorted(found)
    return listed


def api():
    """Each public name, with its parameters if it is a function."""
    study = kernelstudio.preset("xor")
    named = {name: getattr(kernelstudio, name) for name in kernelstudio.__all__}
    for each in (study, study.solve()):
        public = [name for name in dir(each) if not name.startswith("_") or name == "_repr_png_"]
        named |= {f"{type(each).__name__}.{name}": getattr(each, name) for name in public}
    return {
        name: _parameters(value) if inspect.isroutine(value) or name == "Study" else []
        for name, value in named.items()
    }


def _parameters(function):
    return [
        [
            each.name,
            each.kind.name,
            "required" if each.default is each.empty else repr(each.default),
        ]
        for each in inspect.signature(function).parameters.values()
    ]


def _write(name, entries):
    lines = (json.dumps({key: value}, ensure_ascii=False)[1:-1] for key, value in entries.items())
    (OUTPUTS / name).write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    assert kernelstudio.__version__ == "1.0.0"
    _write("answers.json", {command: answer(command) for command in COMMANDS})
    _write("flags.json", flags())
    _write("api.json", api())
    for name, command in LIBSVM.items():
        run(command, OUTPUTS / name)
