import re
from dataclasses import replace
from pathlib import Path

import pytest

from kernelstudio import i18n
from kernelstudio.errors import InputError
from kernelstudio.formats.lessons.lesson_file import bundled_lessons, lesson_messages, load_lesson
from kernelstudio.formats.study import study_file
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.settings import Settings
from kernelstudio.lessons.measures import FLAGS, NAMES, NUMBERS
from kernelstudio.study import Study
from kernelstudio.tools.catalogue import ACHIEVEMENTS, TOOLS

MANUAL = Path(__file__).resolve().parents[3] / "docs" / "lessons.md"
FIRST = 'title = "T"\n[[step]]\ntext = "One"\n'
SECOND = FIRST + '[[step]]\ntext = "Two"\n'
ASKING = SECOND + 'task = "Do"\n'
TASK = ASKING + "done_when = { C = 2 }\n"
QUESTION = TASK + 'question = "Which?"\n'
RIGHT, WRONG = '{ text = "a", correct = true }', '{ text = "b" }'


@pytest.fixture
def load(tmp_path):
    def written(text, encoding="utf-8"):
        path = tmp_path / "mine.toml"
        path.write_bytes(text.encode(encoding))
        return load_lesson(path)

    return written


def test_a_step_keeps_whatever_it_does_not_set(load):
    first, second, third, fourth = load(
        FIRST
        + 'setup = { preset = "moons", count = 30, space = "laplacian", C = 5, limits = [0,1,0,1] }'
        + '\n[[step]]\ntext = "2"\n[[step]]\ntext = "3"\nsetup = { seed = 4, gamma = 2 }'
        + '\n[[step]]\ntext = "4"\nsetup = { positive = [[0, 1.5]] }'
    ).steps
    assert second.study == first.study and first.study.limits == (0, 1, 0, 1)
    assert third.study.dataset == PresetChoice("moons", {"count": 30, "seed": 4}).dataset()
    assert third.study.settings == Settings(space="laplacian", values={"C": 5, "gamma": 2})
    assert fourth.study.dataset.points.tolist() == [[0, 1.5]] and fourth.study.preset is None
    assert fourth.study.view.limits is None


def test_a_step_can_set_up_a_table_with_several_classes(load):
    first, second = load(
        FIRST
        + '[step.setup]\npreset = "iris"\nfeatures = [1, 2, 3]\nhold_out = 0.2\n'
        + 'standardise = true\nclass_weights = "balanced"\nmulticlass = "one-vs-rest"\n'
        + "pair = { positive = 2 }\nslice = { columns = [2, 3] }\nequal_scales = false\n"
        + '[[step]]\ntext = "2"\nsetup = { preset = "curve", model = "svr", target = 0 }'
    ).steps
    dataset, view = first.study.dataset, first.study.view
    assert dataset.subset(dataset.is_test.nonzero()[0]).class_counts.tolist() == [10, 10, 10]
    assert first.study.settings == Settings(
        standardise=True, class_weights="balanced", multiclass="one-vs-rest"
    )
    assert (dataset.roles.ignored, view.pair, view.equal_scales) == ({0}, (None, 2), False)
    assert first.study.slice.columns == (2, 3)
    assert (second.study.slice.columns, second.study.view.pair) == ((1, 0), None)


def test_a_step_can_start_from_a_study_saved_beside_the_lesson(load, tmp_path):
    saved = Study.of_preset(PresetChoice("xor"), Settings(space="product"))
    study_file.save(saved, tmp_path / "我的.kstudio")
    (step,) = load(FIRST + 'setup = { file = "我的.kstudio", C = 3 }').steps
    changed = saved.with_settings(saved.settings.with_values(C=3))
    assert step.study == replace(changed, chosen=frozenset())  # the learner chose nothing


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_lesson_reads_the_same_however_an_editor_saves_it(load, encoding, ending):
    text = 'title = "核 & <b>"\n[[step]]\ntext = """\n一\n{二}\n"""\n'
    lesson = load(text.replace("\n", ending), encoding)
    assert (lesson.title, lesson.steps[0].text) == ("核 & <b>", "一\n{二}")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "“title” is missing"),
        ('title = "T"', "“step” is missing"),
        ('title = "T"\n[step]\ntext = "One"', r"\[\[step\]\]"),
        ('title = "T\n', "not valid TOML.*line 1"),
        ("title = " + "[" * 5000, "not valid TOML"),
        ("#" * 100_001, "limit of 100 kB"),
        (FIRST + '[[step]]\ntext = "x"\n' * 100, "up to 100 steps"),
        (FIRST + '[[step]]\ntext = " "', "Step 2: “text” must not be empty"),
        (SECOND + "setup = { hold_out = 20 }", "“setup.hold_out” must be a share"),
        (SECOND + "setup = { features = [2] }", "must be the number of one of the columns"),
        (SECOND + 'txet = "x"', "Step 2: .*“txet”"),
        (
            SECOND + 'tool = "hammer"',
            "Step 2: “tool” is “hammer”, but must be one of: .*perceptron",
        ),
        (SECOND + 'then = "So"', "Step 2: .*“task” is missing"),
        (ASKING, "Step 2: .*“done_when” is missing"),
        (ASKING + "done_when = {}", "Step 2: “done_when” must say what to wait for"),
        (ASKING + "done_when = { mistake = 0 }", "Step 2: .*“done_when.mistake”"),
        (ASKING + 'done_when = { C = "> 1" }', "Step 2: “done_when.C” must be a finite number"),
        (ASKING + "done_when = { C = nan }", "Step 2: “done_when.C” must be a finite number"),
        (ASKING + "done_when = { C = { min = 2, max = 1 } }", "Step 2: “done_when.C” needs a min"),
        (ASKING + 'done_when = { space = "rbf" }', "Step 2: “done_when.space” is “rbf”"),
        (ASKING + 'done_when = { did = "f-probed" }', "Step 2: “done_when.did” needs .*“tool”"),
        (ASKING + 'tool = "cover"\ndone_when = { did = "f-probed" }', "Step 2: .*cover-finished"),
        (SECOND + 'may_change = ["γ"]', "Step 2: “may_change.0.” is “γ”"),
        (SECOND + 'question = "Which?"\nanswer = 1', "Step 2: .*“task” is missing"),
        (TASK + "answer = 1", "Step 2: .*“question” is missing"),
        (QUESTION, "Step 2: “question” needs either “choices” or “answer”"),
        (QUESTION + f"answer = 1\nchoices = [{RIGHT}, {WRONG}]", "but not both"),
        (QUESTION + 'answer = "width"', "“answer” is “width”, but must be one of: points"),
        (QUESTION + "answer = inf", "“answer” must be a finite number"),
        (QUESTION + "answer = 1\ntolerance = -1", "“tolerance” must be 0 or more"),
        (QUESTION + f"tolerance = 1\nchoices = [{RIGHT}, {WRONG}]", "“tolerance” is used only"),
        (QUESTION + f"choices = [{RIGHT}]", "“choices” must list from 2 to 6"),
        (QUESTION + f"choices = [{RIGHT}, {RIGHT}]", "Exactly one of “choices” must have"),
        (QUESTION + f"choices = [{WRONG}, {WRONG}]", "Exactly one of “choices” must have"),
        (QUESTION + 'choices = ["a", "b"]', "“choices.0.” must be .* in curly brackets"),
        (
            QUESTION + f'choices = [{WRONG}, {{ text = "a", correct = true, why = "So" }}]',
            "“choices.1..why” is only for a wrong choice",
        ),
        (QUESTION + "answer = 1\nhides_tool = true", "“hides_tool” needs the step to open"),
        (TASK + "hints = [{ when = { C = 1 } }]", "“hints.0..text” is missing"),
        (TASK + 'hints = [{ when = { c = 1 }, text = "No" }]', "“hints.0..when.c”"),
        ('maths = "yes"\n' + FIRST, "“maths” must be true or false"),
        (SECOND + 'view = "all"', "Step 2: “view” is “all”"),
        (SECOND + 'tool = "cover"\ntab = "steps"', "Step 2: “tab” needs .* a tool that has tabs"),
        (SECOND + 'tool = "dual"\ntab = "steps"', "Step 2: “tab” is “steps”"),
        (SECOND + "setup = { C = -1 }", "Step 2: C must be a number from"),
        (SECOND + "setup = { count = 9 }", "Step 2: .*“setup.preset” is missing"),
        (SECOND + 'setup = { preset = "xor", count = 9 }', "Step 2: .*no parameter named count"),
        (SECOND + 'setup = { preset = "xor", positive = [] }', "Step 2: “setup” may have only one"),
        (SECOND + "setup = { positive = [1, 2] }", "Step 2: “setup.positive.0.” must be a list"),
        (SECOND + "setup = { limits = [1, 0, 0, 1] }", "Step 2: “setup.limits” must be"),
        (SECOND + 'setup = { formula = "x1" }', "Step 2: “setup.formula” is only for the spaces"),
        (SECOND + 'setup = { space = "typed-lift", formula = "open(x1)" }', "Step 2: .*open"),
        (SECOND + 'setup = { file = "../a.kstudio" }', "Step 2: “setup.file” must name a"),
        (SECOND + 'setup = { file = "gone.kstudio" }', "Step 2: Cannot open .*gone.kstudio"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_fault_is_refused_with_its_step_and_key(load, text, reason):
    with pytest.raises(InputError, match=reason):
        load(text)


def test_another_encoding_is_refused_with_what_to_do(load):
    with pytest.raises(InputError, match="UTF-8"):
        load(FIRST.replace("One", "核函数"), "gbk")


def test_only_the_bundled_lessons_are_translated(load, monkeypatch):
    messages = set(lesson_messages())
    monkeypatch.setattr(i18n._catalogue, "gettext", lambda text: "译" if text in messages else text)
    for lesson in bundled_lessons():
        texts = [text for step in lesson.steps for _, text in step.texts()]
        assert {lesson.title, *map(lesson.worded, texts)} == {"译"}
    assert load(FIRST.replace('"T"', '"The perceptron"')).title == "The perceptron"


def test_the_manuals_example_loads_and_its_tables_name_everything(load):
    manual = MANUAL.read_text(encoding="utf-8")
    assert len(load(re.search(r"```toml\n(.*?)```", manual, re.DOTALL)[1]).steps) == 2
    achievements = [name for names in ACHIEVEMENTS.values() for name in names]
    tabs = [tab.name for tool in TOOLS.values() for tab in tool.tabs if tab.name]
    known = (*NUMBERS, *FLAGS, *NAMES, *ACHIEVEMENTS, *achievements, *tabs)
    assert [name for name in known if f"`{name}`" not in manual] == []
