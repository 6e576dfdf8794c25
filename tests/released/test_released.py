"""The command line and the API still give release 1.0.0's answers, which `record.py` saved."""

import json
import re

import numpy as np
import pytest

import kernelstudio
from tests.released.record import (
    COMMANDS,
    INPUTS,
    LIBSVM,
    OUTPUTS,
    answer,
    api,
    flags,
    run,
)

TOLERANCE = 1e-6  # far above what another processor's rounding changes


def recorded(name):
    return json.loads((OUTPUTS / name).read_text(encoding="utf-8"))


ANSWERS = recorded("answers.json")
# With the changelog's upgrade step: a data file's γ is no longer 1 by default.
UPGRADED = {"solve gbk.csv --encoding gbk --C 10": "solve gbk.csv --encoding gbk --C 10 --gamma 1"}


def assert_kept(old, new, where=""):
    """Asserts that `new` has all of `old`'s values. It may have more keys."""
    if isinstance(old, dict):
        for key, value in old.items():
            assert_kept(value, new[key], f"{where}/{key}")
    elif isinstance(old, list):
        assert len(new) == len(old), where
        for before, now in zip(old, new, strict=True):
            assert_kept(before, now, where)
    elif isinstance(old, float):
        assert new == pytest.approx(old, rel=TOLERANCE, abs=TOLERANCE), where
    else:
        assert (type(new), new) == (type(old), old), where


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_answers_as_it_did(command):
    old, new = dict(ANSWERS[command]), answer(UPGRADED.get(command, command))
    if command.endswith("--predict queries.csv"):  # the row with a gap now gets an answer too
        assert old["predictions"][1] is None is not new["predictions"][1]
        old["predictions"], new["predictions"] = old["predictions"][::2], new["predictions"][::2]
    if command.endswith("λ is not unique"):
        del old["multipliers"], old["support"]
        assert new["support"] == np.flatnonzero(new["multipliers"]).tolist()
        assert np.dot(new["multipliers"], new["labels"]) == pytest.approx(0, abs=TOLERANCE)
    if old.get("status") == "indefinite_kernel":  # not convex, so any local optimum will do
        for key in (
            "multipliers",
            "b",
            "decision",
            "support",
            "margin",
            "mistakes",
            "primal",
            "dual",
        ):
            assert (old.pop(key) is None) == (new[key] is None), key
    if old["witness"] and command.startswith("mercer"):  # an eigenvector, of either sign
        old["witness"] = (
            np.sign(np.dot(old["witness"], new["witness"])) * np.array(old["witness"])
        ).tolist()
    elif old["witness"]:  # any point in both classes' hulls will do
        del old["witness"]
        weights, labels = np.array(new["witness"]), np.array(new["labels"])
        assert weights.min() >= 0
        assert [weights[labels == label].sum() for label in (-1, 1)] == pytest.approx([1, 1])
        assert (weights * labels) @ new["points"] == pytest.approx([0, 0], abs=TOLERANCE)
    assert_kept(old, new)


@pytest.mark.parametrize("name", LIBSVM)
def test_a_libsvm_file_is_written_as_it_was(name, tmp_path):
    def words(path):
        lines = (re.split("[ :]", line) for line in path.read_text().splitlines())
        return [[float(w) if re.match(r"[-+]?\d", w) else w for w in line] for line in lines]

    run(LIBSVM[name], tmp_path / name)
    assert_kept(words(OUTPUTS / name), words(tmp_path / name))


def test_every_flag_and_choice_is_still_there():
    today = flags()
    for command, old in recorded("flags.json").items():
        assert set(old) <= set(today[command]), command


def test_every_public_name_takes_the_arguments_that_it_took():
    today = api()
    for name, old in recorded("api.json").items():
        in_order = [each for each in old if each[1] == "POSITIONAL_OR_KEYWORD"]
        for before, now in zip(in_order, today[name][: len(in_order)], strict=True):
            assert now == before or (before[2] == "required" and now[:2] == before[:2]), name
        assert all(each in today[name] for each in old if each not in in_order), name
        added = [each for each in today[name] if each[0] not in [before[0] for before in old]]
        assert all(default != "required" or "VAR" in kind for _, kind, default in added), name


def test_the_api_answers_as_the_command_line_did():
    old = ANSWERS["solve pets.csv --kernel linear --predict queries.csv"]
    study = kernelstudio.load(INPUTS / "pets.csv")
    result = study.solve(kernel="linear")
    for key in old.keys() - {"predictions"}:
        value = getattr(study if key in ("points", "labels", "classes") else result, key)
        assert isinstance(value, np.ndarray) == isinstance(old[key], list), key
        if key == "labels":
            value = value.astype(int)
        assert_kept(old[key], value.tolist() if isinstance(value, np.ndarray) else value, key)
    assert_kept(old["predictions"][::2], result.decision_function([[4, 22], [10.5, 40]]).tolist())


def test_the_api_builds_a_study_from_arrays_and_refuses_with_a_value_error():
    study = kernelstudio.Study([[3, 3], [4, 3], [1, 1]], ["a", "a", "b"], positive="a")
    assert study.classes == {"negative": "b", "positive": "a"}
    assert study.solve(kernel="linear", model="hard").w == pytest.approx([0.5, 0.5])
    with pytest.raises(kernelstudio.InputError) as refusal:
        study.solve(kernel="none")
    assert isinstance(refusal.value, ValueError)
