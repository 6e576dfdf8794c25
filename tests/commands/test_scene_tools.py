"""A scene's page shows its open tool, and a worksheet never does."""

import io
import re
from dataclasses import replace

import pytest
from pypdf import PdfReader

from kernelstudio.commands.examples import EXAMPLES
from kernelstudio.commands.publish_scenes import export_scenes, key_path
from kernelstudio.figures.drawing.axes_style import paint_words
from kernelstudio.formats.opening import open_source
from kernelstudio.learning.progress import unwatched
from kernelstudio.study import FigureOptions, Scene, Study
from kernelstudio.tools.catalogue import TOOLS
from kernelstudio.tools.printing import with_tool

THREE = EXAMPLES["li-hang-3"].study()
DUAL = Scene(THREE, "The dual", "dual", "problem")
TABS = [(tool.name, tab.name) for tool in TOOLS.values() for tab in tool.tabs]


def words_of(path):
    pages = PdfReader(io.BytesIO(path.read_bytes())).pages
    return "".join("".join(page.extract_text() for page in pages).split())


@pytest.mark.parametrize(("tool", "tab"), TABS)
def test_every_tab_has_a_figure_without_the_window(tool, tab):
    study = EXAMPLES["outlier"].study()
    study = study.with_space("typed-lift", "x1*x2") if tool == "formula" else study
    scene = Scene(study, "", tool, tab, tool_state={"point": (3.0,)})
    painter = with_tool(scene, unwatched).tool
    assert painter and getattr(painter, "func", None) is not paint_words


def test_a_page_shows_the_saved_step_of_its_tool(tmp_path):
    def printed(step):
        scene = Scene(THREE, "", "perceptron", "steps", tool_state={"step": step})
        export_scenes(Study(scenes=(scene,)), "pages", tmp_path / "a.pdf")
        return words_of(tmp_path / "a.pdf")

    assert "Afterupdate2" in printed(2) and "Afterupdate2" not in printed(3)


def test_a_worksheet_has_a_name_line_and_its_caption_but_only_its_key_has_the_tool(tmp_path):
    study, path = Study(scenes=(DUAL,)), tmp_path / "a.pdf"
    study = replace(study, view=replace(study.view, figure=FigureOptions(caption=False)))
    export_scenes(study, "worksheet", path)
    sheet, key = words_of(path), words_of(key_path(path))
    assert "Name:" in sheet and "Youranswer:" in sheet and "Hard-marginSVM" in sheet
    assert "Primal" in key and "Primal" not in sheet


def test_a_tool_keeps_a_hidden_answer_hidden_on_its_page(tmp_path):
    hidden = replace(THREE, view=replace(THREE.view, hides_answer=True))
    export_scenes(Study(scenes=(replace(DUAL, study=hidden),)), "pages", tmp_path / "a.pdf")
    words = words_of(tmp_path / "a.pdf")
    assert "Theanswerishidden." in words and "Primal" not in words


def test_a_lecture_is_one_web_page_that_opens_again(tmp_path):
    path = tmp_path / "a.html"
    export_scenes(Study(scenes=(DUAL, Scene(THREE, "<b>"))), "pages", path)
    page = path.read_text(encoding="utf-8")
    assert len(re.findall("data:image/png", page)) == 2 and "&lt;b&gt;" in page
    assert [scene.tool for scene in open_source(path).scenes] == ["dual", ""]
