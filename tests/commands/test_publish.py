import base64
import io
import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from fontTools.ttLib import TTFont
from PIL import Image
from pypdf import PdfReader
from pytest import approx

from kernelstudio.commands.examples import EXAMPLES
from kernelstudio.commands.publish import KINDS, encoded, export_figure
from kernelstudio.errors import InputError
from kernelstudio.figures.export.page import STANDARD
from kernelstudio.figures.export.printout import draw
from kernelstudio.formats.opening import open_source
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import VIEW_NAMES, Camera, FigureOptions

NAMES = ("好瓜 $a_1$", "_<b>&amp;", "密度 cost_$", "體積 & price_$")
SVG = "{http://www.w3.org/2000/svg}"


def named_study():
    study = EXAMPLES["li-hang-5"].study()
    names = {"class_names": NAMES[:2], "feature_names": NAMES[2:]}
    return study.with_dataset(replace(study.dataset, **names))


@pytest.fixture
def export(tmp_path):
    def export(kind, study=None, views=("original",), **options):
        study = study or named_study()
        figure = replace(STANDARD.applied(FigureOptions(tuple(views))), **{"dpi": 72} | options)
        path = tmp_path / f"figure.{kind}"
        export_figure(SolvedStudy.of(replace(study, view=replace(study.view, figure=figure))), path)
        return path

    return export


@pytest.mark.parametrize(
    ("size", "pixels"),
    [
        ({"width": 8.5, "height": 9, "dpi": 300}, (1004, 1063)),
        ({"width": 4.35, "height": 4.1, "unit": "in", "dpi": 100}, (435, 410)),
    ],
)
def test_a_png_has_the_pixels_and_the_dpi_asked_for(export, size, pixels):
    with Image.open(export("png", **size)) as image:
        assert image.size == pixels
        assert image.info["dpi"] == approx((size["dpi"],) * 2, abs=0.02)


def test_vector_files_have_the_size_asked_for_whatever_matplotlibrc_says(export):
    with matplotlib.rc_context({"savefig.bbox": "tight"}):
        box = PdfReader(export("pdf", width=8.5, height=9)).pages[0].mediabox
        svg = ElementTree.parse(export("svg", width=4, height=3, unit="in")).getroot()
    assert (box.width, box.height) == approx((8.5 / 2.54 * 72, 9 / 2.54 * 72))
    assert (svg.get("width"), svg.get("height")) == ("288pt", "216pt")


def test_a_pdf_is_vectors_and_real_text_in_embedded_truetype(export):
    page = PdfReader(export("pdf", views=VIEW_NAMES), strict=True).pages[0]
    assert not page.images
    for font in page["/Resources"]["/Font"].values():
        assert font["/Subtype"] == "/Type0"
        assert "/FontFile2" in font["/DescendantFonts"][0]["/FontDescriptor"]
    text = "".join(page.extract_text().split())
    assert all(name.replace(" ", "") in text for name in NAMES)


def test_a_pdf_is_one_plain_file_of_version_1_4(export):
    pdf = export("pdf").read_bytes()
    assert pdf.startswith(b"%PDF-1.4\n")
    assert [pdf.count(mark) for mark in (b"\nxref\n", b"%%EOF", b"/XRef", b"/Prev")] == [1, 1, 0, 0]


@pytest.mark.skipif(not shutil.which("qpdf"), reason="qpdf is not installed")
@pytest.mark.parametrize("embed_study", [True, False])
def test_qpdf_finds_no_fault_in_a_pdf(export, embed_study):
    path = export("pdf", views=VIEW_NAMES, may_embed_study=embed_study)
    done = subprocess.run(["qpdf", "--check", path], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_an_svg_is_vectors_and_real_text_with_a_glyph_for_each_character(export):
    root = ElementTree.parse(export("svg", views=VIEW_NAMES)).getroot()
    assert root.find(f".//{SVG}image") is None
    texts = {
        "".join(re.sub(r"\n *", "", part) for part in text.itertext())
        for text in root.iter(f"{SVG}text")
    }
    assert texts >= set(NAMES)
    fonts = re.findall(r"base64,([^)]*)", root.find(f".//{SVG}style").text)
    maps = [TTFont(io.BytesIO(base64.b64decode(font))).getBestCmap() for font in fonts]
    assert set(map(chr, set().union(*maps))) == set("".join(texts))


@pytest.mark.filterwarnings("ignore:No installed font")
def test_a_control_character_in_a_name_does_not_spoil_an_svg(export):
    study = named_study()
    study = study.with_dataset(replace(study.dataset, feature_names=("a\x01b", "c\uffffd")))
    texts = {text.text for text in ElementTree.parse(export("svg", study)).iter(f"{SVG}text")}
    assert texts >= {"a\ufffdb", "c\ufffdd"}


@pytest.mark.parametrize("kind", KINDS)
def test_a_figure_brings_back_its_study_with_the_multipliers_it_shows(export, kind):
    study = named_study()
    study = replace(study, view=replace(study.view, camera=Camera(33.0, 101.5)))
    opened = open_source(export(kind, study, legend=False))
    assert (opened.dataset, opened.settings) == (study.dataset, study.settings)
    assert (opened.view.camera[:2], opened.view.figure.legend) == ((33.0, 101.5), False)
    assert opened.multipliers == approx((0.5, 0, 2, 0, 2.5))


@pytest.mark.parametrize("kind", KINDS)
def test_a_figure_exported_without_its_study_says_so(export, kind):
    with pytest.raises(InputError, match="no study inside"):
        open_source(export(kind, may_embed_study=False))


def test_two_processes_write_the_same_bytes(tmp_path):
    script = (
        "import kernelstudio as ks\n"
        "result = ks.Study([[0, 0], [1, 1], [2, 0]], ['是', '否', '是']).solve()\n"
        "for kind in ('png', 'svg', 'pdf'): result.export('f.' + kind)"
    )
    for run in ("1", "2"):
        (tmp_path / run).mkdir()
        environment = os.environ | {"PYTHONHASHSEED": run, "SOURCE_DATE_EPOCH": run + "0" * 9}
        subprocess.run(
            [sys.executable, "-c", script], cwd=tmp_path / run, env=environment, check=True
        )
    for kind in KINDS:
        first, second = ((tmp_path / run / f"f.{kind}").read_bytes() for run in ("1", "2"))
        assert first == second, kind


def test_greyscale_has_no_colour_and_transparent_no_paper(export):
    study = EXAMPLES["outlier"].study()
    grey = np.asarray(Image.open(export("png", study, VIEW_NAMES, colours="greyscale")))
    assert not np.ptp(grey[..., :3], axis=2).any()
    assert grey[..., 3].min() == 255
    clear = np.asarray(Image.open(export("png", study, VIEW_NAMES, colours="transparent")))
    assert np.mean(clear[..., 3] == 0) > 0.5
    assert np.ptp(clear[..., :3], axis=2).max() > 100


def test_the_figure_is_seen_from_the_study_s_camera(export):
    study = EXAMPLES["lifting-xor"].study()
    turned = replace(study, view=replace(study.view, camera=Camera(50.0, 20.0)))
    usual, other = (np.asarray(Image.open(export("png", s, ["lifted"]))) for s in (study, turned))
    assert np.mean(usual != other) > 0.05


@pytest.mark.parametrize(
    ("kind", "options", "cause"),
    [
        ("pdf", {"width": 1e9}, "too large"),
        ("svg", {"height": float("nan")}, "above 0"),
        ("pdf", {"width": 0.5}, "too small"),
        ("png", {"height": -4}, "above 0"),
        ("png", {"dpi": 0}, "DPI must be"),
        ("png", {"dpi": 10**30}, "DPI must be"),
        ("png", {"width": 100, "height": 100, "dpi": 600}, "23,622 × 23,622 pixels"),
        ("jpg", {}, "must end in"),
    ],
)
def test_an_absurd_figure_is_refused_and_writes_nothing(export, tmp_path, kind, options, cause):
    with pytest.raises(InputError, match=cause):
        export(kind, **options)
    assert not list(tmp_path.iterdir())


def test_several_figures_are_the_pages_of_a_pdf_and_of_nothing_else():
    study, options = named_study(), STANDARD.applied(FigureOptions(("original",)))
    figures = [
        draw(SolvedStudy.of(study.with_space(space)), options) for space in ("linear", "gaussian")
    ]
    first, second = PdfReader(io.BytesIO(encoded(figures, "pdf", options, study))).pages
    assert "linear kernel" in first.extract_text()
    assert "Gaussian" in second.extract_text()
    with pytest.raises(InputError, match="Only a PDF"):
        encoded(figures, "png", options, study)
