import base64
import io
import re
import warnings

import numpy as np
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from pypdf import PdfReader

import kernelstudio as ks
from kernelstudio.cli import main
from kernelstudio.figures.drawing.pen import PenArtist
from kernelstudio.figures.setup import fonts, installed_fonts
from kernelstudio.figures.theme import LIGHT
from kernelstudio.gui.canvases.font_fallback import follow_names
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.study import Study

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Simulates a machine whose only fonts are made by the test, with solid squares as glyphs."""
    monkeypatch.setattr(installed_fonts, "findSystemFonts", lambda: map(str, tmp_path.glob("*tf")))
    monkeypatch.setattr(installed_fonts, "_installed", installed_fonts._installed.__wrapped__)
    monkeypatch.setattr(fonts, "_fallback_of", {})
    monkeypatch.setattr(fonts, "_fallback_files", {})

    def make(family, characters, *, style="Regular", is_ttf=True, is_blank=False, permission=0):
        names = {ord(character): f"u{ord(character):X}" for character in characters}
        glyphs = [".notdef", *names.values()]
        pen = TTGlyphPen(None) if is_ttf else T2CharStringPen(1000, None)
        if not is_blank:
            pen.moveTo((0, 0))
            for corner in ((0, 800), (900, 800), (900, 0)):
                pen.lineTo(corner)
            pen.closePath()
        builder = FontBuilder(1000, isTTF=is_ttf)
        builder.setupGlyphOrder(glyphs)
        builder.setupCharacterMap(names)
        if is_ttf:
            builder.setupGlyf(dict.fromkeys(glyphs, pen.glyph()))
        else:
            builder.setupCFF("Square", {}, dict.fromkeys(glyphs, pen.getCharString()), {})
        builder.setupHorizontalMetrics(dict.fromkeys(glyphs, (1000, 0)))
        builder.setupHorizontalHeader(ascent=800, descent=-200)
        builder.setupNameTable({"familyName": family, "styleName": style, "psName": "Square"})
        builder.setupOS2(fsType=permission)
        builder.setupPost()
        builder.save(tmp_path / f"{len(list(tmp_path.iterdir()))}.ttf")

    return make


def solved(*names):
    return ks.Study([[0, 0], [1, 1]], names).solve()


@pytest.mark.parametrize("is_bold", [False, True])
def test_a_figure_drawn_earlier_draws_a_new_name_in_the_installed_font(install, is_bold):
    install("Square", "한")
    canvas, name = FigureCanvasAgg(Figure((1, 1), dpi=72)), ["a"]
    artist = PenArtist(
        lambda pen: pen.text(7, 25, name[0], 50, "black"),
        lambda: canvas.figure.bbox,
        is_quick=False,
    )
    canvas.figure.add_artist(artist)
    canvas.draw()
    fonts.load_fallbacks(["한"])
    name[0] = "" if is_bold else "한"
    if is_bold:
        canvas.figure.text(0.1, 0.1, "한", fontweight="bold", **LIGHT.text() | {"fontsize": 50})
    canvas.draw()
    ink = np.sum(np.asarray(canvas.buffer_rgba())[..., 0] < 128)
    assert ink == pytest.approx(0.9 * 50 * 0.8 * 50, rel=0.06)


@pytest.mark.parametrize(("is_ttf", "kind"), [(True, "/Type0"), (False, "/Type3")])
def test_a_pdf_embeds_the_installed_font_as_what_it_is(install, tmp_path, is_ttf, kind):
    install("Square", "한ก🦊", is_ttf=is_ttf)
    solved("한ก🦊", "b").export(tmp_path / "f.pdf", "original")
    page = PdfReader(tmp_path / "f.pdf").pages[0]
    assert "한ก🦊" in "".join(page.extract_text().split())
    used = {
        f["/BaseFont"].split("+")[1]: f["/Subtype"] for f in page["/Resources"]["/Font"].values()
    }
    assert used["Square"] == kind


def test_an_svg_embeds_the_installed_font_and_names_it(install, tmp_path):
    install("Tom's <Square>", "한글")
    solved("한", "b").export(tmp_path / "f.svg", "original")
    svg = (tmp_path / "f.svg").read_text(encoding="utf-8")
    assert re.search("'Toms Square'[^>]*>한<", svg)
    woff = re.search("'Toms Square'; font-style[^}]*base64,([^)]*)", svg)[1]
    assert list(TTFont(io.BytesIO(base64.b64decode(woff))).getBestCmap()) == [ord("한")]


def test_a_plain_sans_serif_font_that_can_be_used_is_chosen(install, tmp_path):
    install("A Sans", "한", is_blank=True)
    install("B Sans", "한", permission=2)
    install("C Sans", "한", style="Bold")
    install("D Serif", "한")
    install("E Sans", "한")
    (tmp_path / "damaged.ttf").write_bytes(b"\0\1\0\0 no font")
    assert fonts.load_fallbacks(["한"])["한"].family == "E Sans"


@pytest.mark.parametrize("file", ["f.pdf", "f.svg"])
def test_a_figure_does_not_depend_on_the_names_drawn_before_it(install, tmp_path, file):
    install("A Sans", "한")
    install("B Serif", "한ก", is_ttf=False)

    def exported(name):
        solved(name, "b").export(tmp_path / file, "original")
        return (tmp_path / file).read_bytes()

    first = exported("한")
    exported("ก")
    assert exported("한") == first


def test_the_bundled_scripts_never_search_the_machine(monkeypatch):
    monkeypatch.setattr(fonts, "fonts_for", pytest.fail)
    assert fonts.load_fallbacks(["密度 λ Вес", "ひらがな", "مرحبا"]) == {}


@pytest.mark.parametrize("kind", ["png", "svg", "pdf"])
def test_characters_that_no_font_has_give_one_note(install, tmp_path, capsys, caplog, kind):
    (tmp_path / "t.csv").write_text("x,y,c\n0,0,고양이\n1,1,개\n", encoding="utf-8")
    with warnings.catch_warnings(action="always"):
        assert main(["export", str(tmp_path / "t.csv"), "-o", str(tmp_path / f"f.{kind}")]) == 0
    (note,) = capsys.readouterr().err.splitlines()
    assert "characters U+AC1C HANGUL SYLLABLE GAE, U+ACE0 HANGUL SYLLABLE GO, …" in note
    assert not caplog.records


def test_the_window_loads_fonts_for_new_names_and_says_what_is_missing(install, qtbot):
    install("Square", "한")
    follow_names(bench := Workbench(Study()))
    with qtbot.waitSignal(bench.noticed) as notice:
        bench.load("", Study(Dataset.binary([[0, 0], [1, 1]], [1, -1], class_names=("한", "ก"))))
    assert "font has the characters U+0E01 THAI CHARACTER KO KAI, so" in notice.args[0]
    qtbot.waitUntil(lambda: bench.live.is_current)
