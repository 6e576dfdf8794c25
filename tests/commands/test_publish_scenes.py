import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest
from matplotlib.image import imread
from pypdf import PdfReader

from kernelstudio.commands.publish_scenes import export_scenes, planned
from kernelstudio.errors import InputError
from kernelstudio.formats.opening import open_source
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.progress import unwatched
from kernelstudio.study import Scene, Study

XOR, BOOK = (Study.of_preset(PresetChoice(name)).fitted() for name in ("xor", "li-hang-3"))
WIDEST = replace(BOOK.with_space("linear").with_model("hard"), multipliers=(0.25, 0.0, 0.25))
SCENES = (
    Scene(WIDEST, "Draw the widest street", "dual", "points", "support"),
    Scene(XOR.with_space("product"), "It costs $5 or $6", view="lifted"),
    Scene(XOR, "Last", view="original"),
)
LECTURE = replace(Study.of_preset(PresetChoice("moons")), scenes=SCENES)


def words(path):
    return [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]


def test_each_scene_has_a_page_with_its_text_and_comes_back_from_the_pdf(tmp_path):
    assert export_scenes(LECTURE, "pages", tmp_path / "a.pdf") == ""
    for scene, page in zip(SCENES, words(tmp_path / "a.pdf"), strict=True):
        assert scene.text in page
    assert open_source(tmp_path / "a.pdf").scenes == SCENES


def test_a_grid_letters_its_scenes_and_names_one_whose_text_did_not_fit(tmp_path):
    wordy = replace(LECTURE, scenes=(*SCENES, Scene(XOR, "So much to say. " * 100)))
    assert export_scenes(wordy, "grid", tmp_path / "a.pdf").endswith(": 4.")
    (page,) = words(tmp_path / "a.pdf")
    assert all(
        f"({letter}) {each.text}" in page for letter, each in zip("abc", SCENES, strict=True)
    )


@pytest.fixture(scope="module")
def homework(tmp_path_factory):
    folder = tmp_path_factory.mktemp("homework")
    export_scenes(LECTURE, "worksheet", folder / "a.pdf")
    return folder / "a.pdf", folder / "a-key.pdf"


def test_only_the_key_words_the_answer(homework):
    sheet, key = map(words, homework)
    assert len(sheet) == len(key) == 2
    assert "1. Draw the widest street" in sheet[0] and "3. Last" in sheet[1]
    for answer in ("margin 1.41", "support vector", "Separated", "misclassified"):
        assert answer in key[0] and answer not in " ".join(sheet)


def test_a_worksheet_carries_no_study_but_its_key_does(homework):
    with pytest.raises(InputError, match="no study inside"):
        open_source(homework[0])
    assert len(open_source(homework[1]).scenes) == 3


def test_a_worksheet_with_its_study_opens_with_no_answer_in_sight_or_in_store(tmp_path):
    export_scenes(LECTURE, "worksheet", tmp_path / "a.pdf", embed_study=True)
    sheet, key = open_source(tmp_path / "a.pdf"), open_source(tmp_path / "a-key.pdf")
    assert sheet.dataset == BOOK.dataset and len(sheet.scenes) == 3
    for study in (sheet, *(scene.study for scene in sheet.scenes)):
        assert study.view.hides_answer and study.multipliers is None
    assert not any(scene.tool for scene in sheet.scenes)
    assert not key.view.hides_answer and key.multipliers == WIDEST.multipliers


@pytest.mark.skipif(not shutil.which("pdftoppm"), reason="needs Poppler")
def test_a_worksheet_leaves_the_plane_uncoloured(homework):
    def coloured_share(pdf):
        picture = pdf.with_suffix("")
        subprocess.run(["pdftoppm", "-r", "30", "-png", "-singlefile", pdf, picture], check=True)
        first_plot = imread(f"{picture}.png")[:175, :160, :3]  # left of the room to answer
        return (np.ptp(first_plot, axis=2) > 0.05).mean()

    sheet, key = map(coloured_share, homework)
    assert sheet < 0.01 and key > 0.2


@pytest.mark.parametrize(
    ("study", "layout", "cause"), [(XOR, "grid", "no scenes"), (LECTURE, "pages", "Only a PDF")]
)
def test_what_cannot_be_exported_is_refused_and_nothing_is_written(tmp_path, study, layout, cause):
    with pytest.raises(InputError, match=cause):
        export_scenes(study, layout, tmp_path / "a.png")
    assert not list(tmp_path.iterdir())


def test_a_worksheet_has_the_axes_of_its_key(tmp_path):
    sheet, key = (each.sheet for each in planned(LECTURE, "worksheet", tmp_path / "a.pdf"))
    for each in (key, sheet):
        each.finish(unwatched)
    for number in (0, 2):  # those of the original space
        answer = key.figures[key.numbers.index(number + 1)]
        (asked,), (answered,) = sheet.figures[number].axes, answer.axes
        assert asked.viewLim.bounds == pytest.approx(answered.viewLim.bounds)
        assert asked.bbox.bounds == pytest.approx(answered.bbox.bounds)
