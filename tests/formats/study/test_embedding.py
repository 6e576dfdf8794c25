import base64
import io
import zlib
from contextlib import suppress
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from PIL import Image
from pypdf import PdfReader, PdfWriter

from kernelstudio.commands.examples import EXAMPLES
from kernelstudio.errors import InputError
from kernelstudio.formats.study import embedding
from kernelstudio.formats.study.embedding import embedded_study
from kernelstudio.formats.study.study_file import SIZE_LIMIT
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.study import Study

STUDY = EXAMPLES["lifting-xor"].study()
EMBED = {"png": embedding.into_png, "svg": embedding.into_svg, "pdf": embedding.into_pdf}


@pytest.fixture(scope="module")
def blank():
    def saved(kind):
        Figure((1, 1)).savefig(output := io.BytesIO(), format=kind)
        return output.getvalue()

    return {kind: saved(kind) for kind in EMBED}


@pytest.mark.parametrize("kind", EMBED)
def test_twenty_thousand_points_come_back_bit_for_bit(blank, kind):
    points = np.random.default_rng(0).normal(size=(20_000, 2))
    study = Study(Dataset.binary(points, np.sign(points[:, 0])))
    data = EMBED[kind](blank[kind], study)
    assert embedded_study(data) == study
    if kind == "png":
        Image.open(io.BytesIO(data)).verify()


def test_a_pdf_of_several_pages_keeps_them_all_and_carries_one_study():
    with PdfPages(file := io.BytesIO()) as pages:
        for width in (1, 2, 3):
            pages.savefig(Figure((width, 1)))
    pdf = embedding.into_pdf(file.getvalue(), STUDY)
    reader = PdfReader(io.BytesIO(pdf), strict=True)
    assert [page.mediabox.width for page in reader.pages] == [72, 144, 216]
    assert len(list(reader.attachment_list)) == 1
    assert embedded_study(pdf) == STUDY


def test_the_study_survives_another_program_rewriting_the_file(blank):
    svg = ElementTree.tostring(ElementTree.fromstring(embedding.into_svg(blank["svg"], STUDY)))
    PdfWriter(io.BytesIO(embedding.into_pdf(blank["pdf"], STUDY))).write(pdf := io.BytesIO())
    assert embedded_study(svg) == embedded_study(pdf.getvalue()) == STUDY


@pytest.mark.parametrize("data", [b"", b"x,y,label\n1,2,<svg>", b"<a>,<b>\n1,2", b"PK\3\4"])
def test_other_files_are_left_to_the_other_readers(data):
    assert embedded_study(data) is None


def test_a_photograph_is_told_that_it_carries_no_study():
    Image.new("RGB", (4, 4)).save(photo := io.BytesIO(), "jpeg")
    with pytest.raises(InputError, match="no study inside"):
        embedded_study(photo.getvalue())


@given(kind=st.sampled_from(list(EMBED)), where=st.floats(0, 1), cuts=st.booleans())
def test_a_damaged_figure_gives_its_own_study_or_a_message(blank, kind, where, cuts):
    data = EMBED[kind](blank[kind], STUDY)
    at = 12 + int(where * (len(data) - 13))
    damaged = data[:at] if cuts else data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]
    with suppress(InputError):
        assert embedded_study(damaged) in (STUDY, None)


@pytest.mark.parametrize("kind", EMBED)
def test_one_changed_bit_of_the_study_never_passes_as_another_study(blank, kind):
    data = EMBED[kind](blank[kind], STUDY)
    mark = {"png": b"ksTu", "svg": b"<embedded-study", "pdf": b'"points"'}[kind]
    for at in range(start := data.rindex(mark), min(start + 200, len(data))):
        with suppress(InputError):
            assert embedded_study(data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]) == STUDY


def test_a_small_figure_that_inflates_without_end_is_refused(blank):
    bomb = zlib.compress(b" " * (SIZE_LIMIT + 1000))
    png = blank["png"][:33] + len(bomb).to_bytes(4) + b"ksTu" + bomb + blank["png"][33:]
    svg = b"<svg><embedded-study>%b</embedded-study></svg>" % base64.b64encode(bomb)
    for data in (png, svg):
        with pytest.raises(InputError, match="larger than the limit"):
            embedded_study(data)
