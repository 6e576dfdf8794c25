"""A command leaks no private data in a figure, and overwrites nothing that the user needs."""

from dataclasses import replace
from pathlib import Path

import pytest

import kernelstudio
from kernelstudio.errors import InputError
from kernelstudio.formats.opening import open_source
from kernelstudio.formats.study.study_file import dumps, save
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.study import Scene, Source, Study

TABLE = "name,a,b,salary,class\nAnn,0,1,51234,u\nBo,1,0,62345,v\nCy,2,2,73456,u\nDi,3,0,84567,v\n"
SMALL = "--view original --size 6x6"
XOR = Study.of_preset(PresetChoice("xor"))


@pytest.fixture(autouse=True)
def files(run):
    Path("staff.csv").write_text(TABLE)
    save(replace(XOR, scenes=(Scene(XOR, "One"),)), Path("lecture.kstudio"))


def carries_study(name):
    try:
        open_source(Path(name))
    except InputError as error:
        assert "no study inside" in str(error)
        return False
    return True


@pytest.mark.parametrize(
    ("words", "is_inside"),
    [
        ("--preset xor", True),
        ("--preset xor --no-embed-study", False),
        ("--preset xor --hide answer", False),
        ("--preset xor --hide answer --embed-study", True),
        ("staff.csv", False),
        ("staff.csv --embed-study", True),
    ],
)
def test_a_figure_carries_its_study_only_if_that_is_safe_or_asked_for(run, words, is_inside):
    assert run(f"export {words} {SMALL} -o a.png").code == 0
    assert carries_study("a.png") == is_inside


@pytest.mark.parametrize("kind", ["png", "svg", "pdf"])
def test_a_saved_table_stays_out_of_its_figures(run, kind):
    run("solve staff.csv --x a --y b --id name --save staff.kstudio")
    assert open_source(Path("staff.kstudio")).source == Source(True, "staff.csv")
    run(f"export staff.kstudio {SMALL} -o a.{kind}")
    assert not carries_study(f"a.{kind}")
    assert b"staff" not in Path(f"a.{kind}").read_bytes()


def test_asking_holds_for_one_figure_and_never_brings_the_file_s_name(run):
    run(f"export staff.csv {SMALL} --embed-study -o a.png")
    assert b"staff" not in dumps(open_source(Path("a.png")))
    run("export a.png -o b.png")
    assert not carries_study("b.png")


def test_an_array_goes_into_a_figure_only_if_asked():
    result = kernelstudio.Study([[0, 0], [1, 1]], [0, 1]).solve()
    result.export("a.png", "original", size=(6, 6))
    result.export("b.png", "original", size=(6, 6), embed_study=True)
    assert (carries_study("a.png"), carries_study("b.png")) == (False, True)


@pytest.mark.parametrize(
    "change", [{"source": Source(True)}, {"view": replace(XOR.view, hides_answer=True)}]
)
def test_one_scene_that_is_not_safe_keeps_the_study_out(run, change):
    save(replace(XOR, scenes=(Scene(XOR), Scene(replace(XOR, **change)))), Path("a.kstudio"))
    assert run("export a.kstudio --scenes grid -o a.pdf").code == 0
    assert not carries_study("a.pdf")
    assert run("export a.kstudio --scenes grid --embed-study -o a.pdf") == (0, "", "")
    assert carries_study("a.pdf")


def test_a_study_never_replaces_a_data_file(run):
    code, _, err = run("solve --preset xor --save staff.csv")
    assert code == 2 and "staff.csv already exists and is not a study" in err
    with pytest.raises(InputError, match="is not a study"):
        kernelstudio.load("staff.csv").solve().save("staff.csv")
    assert Path("staff.csv").read_text() == TABLE
    assert [run("solve --preset xor --save a.json").code for _ in range(2)] == [0, 0]


def test_a_key_replaces_only_a_file_that_the_app_made(run):
    Path("a-key.pdf").write_text("My own notes")
    code, _, err = run("export lecture.kstudio --scenes worksheet -o a.pdf")
    assert code == 2 and "a-key.pdf" in err
    assert Path("a-key.pdf").read_text() == "My own notes" and not Path("a.pdf").exists()
    again = "export lecture.kstudio --scenes worksheet --no-embed-study -o b.pdf"
    assert [run(again).code for _ in range(2)] == [0, 0]


@pytest.mark.parametrize(
    ("first", "then", "lost"),
    [
        ("lecture.kstudio --scenes pages", "", "scenes"),
        ("lecture.kstudio --scenes pages", "--scenes grid --no-embed-study", "study"),
        (f"staff.csv {SMALL} --embed-study", "", "study"),
    ],
)
def test_a_figure_is_not_replaced_by_one_that_holds_less(run, first, then, lost):
    run(f"export {first} -o a.pdf")
    before = Path("a.pdf").read_bytes()
    code, _, err = run(f"export a.pdf {then} -o a.pdf")
    assert code == 2 and f"would lose the {lost}" in err
    assert Path("a.pdf").read_bytes() == before


def test_a_title_that_no_file_may_hold_is_refused_before_anything_is_written(run):
    code, _, err = run("export --preset xor -o a.png --title", "t" * 301)
    assert code == 2 and "at most 300" in err
