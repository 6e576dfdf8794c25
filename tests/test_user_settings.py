"""A user's matplotlib setup changes none of our figures, and we change none of their setup."""

import io
import os
import subprocess
import sys
from pathlib import Path

import matplotlib
import pytest
from matplotlib.backends.backend_pdf import PdfPages
from pypdf import PdfReader

import kernelstudio as ks

JUPYTER = "module://matplotlib_inline.backend_inline"
KINDS = ("png", "svg", "pdf")


def contrary():
    """Returns matplotlib settings with every switch, size and colour changed from its default."""
    settings = {}
    for key in set(matplotlib.rcParamsDefault) - {"backend", "backend_fallback"}:
        value = matplotlib.rcParamsDefault[key]
        if isinstance(value, bool):
            settings[key] = not value
        elif isinstance(value, float) and not key.startswith(("figure.subplot", "_")):
            settings[key] = 0.7 * value + 0.1
        elif key.endswith("color"):
            settings[key] = "red"
    return {key: value for key, value in settings.items() if not key.startswith("_")} | {
        "font.family": "serif",
        "font.sans-serif": "STIXGeneral",
        "font.weight": "bold",
        "mathtext.fontset": "cm",
        "savefig.bbox": "tight",
        "savefig.dpi": 30,
        "path.sketch": (1, 100, 2),
        "text.hinting": "force_autohint",
        "svg.id": "mine",
        "pdf.compression": 0,
        "xtick.direction": "in",
    }


SETUPS = {
    "none": ({}, {}),
    "contrary": (
        {"matplotlibrc": "".join(f"{k}: {v}\n" for k, v in contrary().items()).encode()},
        {"MPLBACKEND": JUPYTER},
    ),
    "damaged": (
        dict.fromkeys(("matplotlibrc", "config/matplotlibrc"), b"font.size: \xff\xfe\x00"),
        {"MATPLOTLIBRC": "config", "MPLBACKEND": "nonsense"},
    ),
    "usable": (
        {"matplotlibrc": b"text.usetex: True\n"},
        {"MPLBACKEND": "svg"},
    ),
}


def output_of(script, setup, folder):
    files, variables = SETUPS[setup]
    (folder / "config").mkdir(parents=True)
    for name, contents in files.items():
        (folder / name).write_bytes(contents)
    places = dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(folder))
    environment = (
        os.environ | variables | places | {"PYTHONPATH": str(Path(ks.__file__).parents[1])}
    )
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=folder, env=environment, capture_output=True, text=True
    )
    errors = [line for line in done.stderr.splitlines() if not line.startswith("This plugin")]
    assert (done.returncode, errors) == (0, []), done.stderr
    return done.stdout


def test_no_setup_changes_an_export_from_the_command_line(tmp_path):
    script = (
        "from kernelstudio.cli import main\n"
        f"for kind in {KINDS}: main(f'export --preset xor --view lifted -o f.{{kind}}'.split())"
    )

    def exported(setup):
        output_of(script, setup, tmp_path / setup)
        return [(tmp_path / setup / f"f.{kind}").read_bytes() for kind in KINDS]

    assert exported("contrary") == exported("damaged") == exported("none")


def test_no_setup_changes_the_window(tmp_path):
    script = """
import hashlib, os
from kernelstudio.cli import main
from kernelstudio.gui.window import app

def run(path):
    application = app.start_application()
    window = app.open_first_window(path)
    while not window.bench.live.is_current:
        application.processEvents()
    canvas = window.views.original
    canvas.draw()
    print(hashlib.sha256(canvas.buffer_rgba()).hexdigest(), flush=True)
    os._exit(0)

app.run = run
main([])
"""
    pictures = {
        output_of(script, name, tmp_path / name) for name in ("none", "contrary", "damaged")
    }
    assert len(pictures) == 1


def test_the_user_s_setup_holds_for_their_own_plots_even_if_we_import_matplotlib_first(tmp_path):
    script = """
import threadpoolctl  # it sets KMP_DUPLICATE_LIB_OK, against a crash in OpenMP
import os, kernelstudio as ks
before = dict(os.environ), os.getcwd()
ks.preset("xor").solve().export('f.png', 'original')
import matplotlib
from matplotlib.font_manager import fontManager
print(before == (dict(os.environ), os.getcwd()), matplotlib.get_backend())
print(matplotlib.rcParams['text.usetex'], matplotlib.rcParamsOrig['text.usetex'])
print([font.name for font in fontManager.ttflist if 'Kernel Studio' in font.name])
print([name for name, value in vars(fontManager).items() if callable(value)])
"""
    assert output_of(script, "usable", tmp_path) == "True svg\nTrue True\n[]\n[]\n"


@pytest.fixture(scope="module")
def result():
    return ks.Study([[0, 0], [1, 1], [2, 0]], ["是", "否", "是"]).solve()


def test_a_style_in_force_changes_no_figure_of_the_api_and_stays_in_force(result, tmp_path):
    def figures():
        for kind in KINDS:
            result.export(tmp_path / f"f.{kind}", "support")
        return [result._repr_png_(), *((tmp_path / f"f.{kind}").read_bytes() for kind in KINDS)]

    plain = figures()
    with matplotlib.rc_context(contrary()):
        before = dict(matplotlib.rcParams.copy())
        assert figures() == plain
        assert dict(matplotlib.rcParams.copy()) == before


def test_a_drawn_figure_goes_into_the_user_s_own_pdf_with_their_kind_of_font(result):
    with matplotlib.rc_context({"text.usetex": True}), PdfPages(file := io.BytesIO()) as pages:
        pages.savefig(result.draw("original"), bbox_inches="tight")
    page = PdfReader(file).pages[0]
    assert "否" in page.extract_text()
    assert {font["/Subtype"] for font in page["/Resources"]["/Font"].values()} == {"/Type3"}
