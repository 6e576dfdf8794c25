"""Exports a study's scenes as one grid, with a page each, or as a worksheet and its answer key."""

import io
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from matplotlib.figure import Figure

from kernelstudio.commands import publish
from kernelstudio.errors import InputError
from kernelstudio.figures.drawing.panel_grid import Grid
from kernelstudio.figures.export import page, scene_pages
from kernelstudio.figures.export.worksheet import name_line
from kernelstudio.figures.setup import rc_params
from kernelstudio.formats.atomic import write_atomically
from kernelstudio.formats.study.embedding import ATTACHMENT
from kernelstudio.formats.writers.web_page import Picture, web_page
from kernelstudio.i18n import tr
from kernelstudio.learning.progress import Progress, unwatched
from kernelstudio.study import FigureOptions, Scene, Study, ViewName
from kernelstudio.tools.printing import with_tool

# In cm. Two questions fit on A4 and, with its margins, on US Letter.
_A4, _QUESTION, _BETWEEN = (21.0, 29.7), (16.8, 12.2), 1.0
_SLIDE, _PANEL = (32, 18), 10
_WEB_DPI = 127  # makes a slide 1,600 pixels wide
# The kinds of file that each layout can be written as.
KINDS = {"pages": ("pdf", "html"), "worksheet": ("pdf",), "grid": ("pdf", "png", "svg")}


@dataclass(frozen=True)
class Output:
    """A file to be written once its `sheet` is finished."""

    path: Path
    sheet: scene_pages.ScenesPrintout
    options: FigureOptions
    shown: Sequence[Scene]
    is_two_up: bool = False
    header: Figure | None = None  # for the top of each sheet of two

    @property
    def study(self) -> Study:
        """The study that the file may carry, which has only the scenes that the file shows."""
        return replace(self.shown[0].study, scenes=tuple(self.shown))

    def encoded(self, embed_study: bool | None) -> bytes:
        if (kind := _kind_of(self.path)) == "html":
            data = self._lecture()
        else:
            figures = [*self.sheet.figures, *([self.header] if self.header else [])]
            data = publish.encoded(figures, kind, self.options, self.study, False)
            data = _two_up(data, self.header is not None) if self.is_two_up else data
        return publish.with_study(data, kind, self.options, self.study, embed_study)

    def _lecture(self) -> bytes:
        options = replace(self.options, dpi=_WEB_DPI)
        pictures = [
            Picture(
                publish.encoded(figure, "png", options, self.study, False),
                " ".join(line.get_text() for line in figure.texts),
            )
            for figure in self.sheet.figures
        ]
        return web_page(self.path.stem, pictures)


def _kind_of(path: Path) -> str:
    return "html" if path.suffix.lower() == ".html" else publish.kind_of(path)


def key_path(worksheet: Path) -> Path:
    return worksheet.with_stem(f"{worksheet.stem}-key")


def is_free_for_key(path: Path) -> bool:
    """Whether the answer key may be written to `path`.

    The user never named that file, so the key may replace only a PDF that this app made.
    """
    if not path.exists():
        return True
    from pypdf import PdfReader

    try:
        pdf = PdfReader(path, strict=True)
        creator = pdf.metadata.creator if pdf.metadata else None
        return str(creator).startswith(publish.APP_NAME) or ATTACHMENT in pdf.attachments
    except Exception:  # pypdf answers a malformed file with any kind of error
        return False


def usual_options(study: Study) -> FigureOptions:
    """Returns the options of the study's last figure, with the legend and the caption turned on."""
    return replace(study.view.figure, legend=True, caption=True)


def planned(
    study: Study, layout: str, path: Path, options: FigureOptions | None = None
) -> list[Output]:
    """Returns the files to write for `layout`, which is one of `KINDS`.

    Raises InputError before anything is solved.
    """
    scenes, options, kind = study.scenes, options or usual_options(study), _kind_of(path)
    if not scenes:
        raise InputError(tr("The study has no scenes. Capture a scene in the window first."))
    if kind == "html" and layout != "pages":
        raise InputError(
            tr("A web page shows one scene on each page. Choose that layout, or write a PDF.")
        )
    if kind not in KINDS[layout]:
        raise InputError(tr("Only a PDF can have several pages. Use a name that ends in .pdf."))
    if layout == "grid":
        options, grid = _in_grid(study, options)
        publish.check(options, kind, grid)
        return [Output(path, scene_pages.in_grid(scenes, options, grid), options, scenes)]
    width, height = _SLIDE if layout == "pages" else _QUESTION
    options = replace(options, width=width, height=height, unit="cm")
    if layout == "pages":
        return [Output(path, scene_pages.pages(scenes, options, with_tool), options, scenes)]
    options = replace(options, legend=True, caption=True)  # the questions need both
    questions, answers = [_asked(scene) for scene in scenes], [_hiding(s, False) for s in scenes]
    key = scene_pages.answers(answers, options, with_tool)
    sheet = scene_pages.questions(questions, options, key)
    with rc_params.defaults():
        header = name_line(width)
    return [
        Output(path, sheet, options, questions, is_two_up=True, header=header),
        Output(key_path(path), key, options, answers, is_two_up=True),
    ]


def finish(outputs: Sequence[Output], progress: Progress) -> None:
    """Solves and draws the outputs. A worksheet comes last, as it takes its key's axes."""
    for each in reversed(outputs):
        each.sheet.finish(progress)


def write(
    outputs: Sequence[Output], embed_study: bool | None = None, key_only: bool = False
) -> str:
    """Writes the outputs, and returns a warning if some text did not fit.

    All are encoded before any is written. With `key_only`, a worksheet's study goes into its answer
    key, and never into the questions.
    """
    encoded = [each.encoded(False if key_only and each.header else embed_study) for each in outputs]
    for path, data in zip((each.path for each in outputs), encoded, strict=True):
        write_atomically(path, data)
    return cut_short(outputs)


def cut_short(outputs: Sequence[Output]) -> str:
    cut = sorted({number for each in outputs for number in each.sheet.cut_short()})
    warning = tr("The text of these scenes was too long, so its end was left out: {numbers}.")
    return warning.format(numbers=", ".join(map(str, cut))) if cut else ""


def export_scenes(study: Study, layout: str, path: Path, embed_study: bool | None = None) -> str:
    outputs = planned(study, layout, path)
    for key in outputs[1:]:
        if not is_free_for_key(key.path):
            message = tr(
                "The answer key would replace {path}, which Kernel Studio did not make. "
                "Move that file, or give the worksheet another name."
            )
            raise InputError(message.format(path=key.path))
    with rc_params.defaults():
        finish(outputs, unwatched)
    return write(outputs, embed_study)


def _in_grid(study: Study, options: FigureOptions) -> tuple[FigureOptions, Grid]:
    """Returns the figure options and the grid for the study's scenes.

    If the study's figure is sized for a column or a slide, so is the grid. Otherwise the size grows
    with the number of scenes.
    """
    count = len(study.scenes)
    preset = page.preset_of(options, Grid.of(study.view.vary))
    if preset and preset is not page.STANDARD:
        return preset.applied(options, Grid(count)), Grid(count)
    grid = Grid(count, count if count <= 3 else math.ceil(math.sqrt(count)))
    width, height = _PANEL * grid.columns, _PANEL * grid.rows + 1
    return replace(options, width=width, height=height, unit="cm"), grid


def _hiding(scene: Scene, hides_answer: bool) -> Scene:
    view = replace(scene.study.view, hides_answer=hides_answer)
    return replace(scene, study=replace(scene.study, view=view))


def _asked(scene: Scene) -> Scene:
    """Returns the scene as a question, without its answer or a tool that could reveal it."""
    view: ViewName = "lifted" if scene.view == "lifted" else "original"
    return _hiding(Scene(scene.study, scene.text, view=view), True)


def _two_up(pdf: bytes, has_header: bool) -> bytes:
    """Puts two pages on each A4 sheet. If there is a header, it is the last page of `pdf`."""
    from pypdf import PdfReader, PdfWriter

    cm, writer, output = page.POINTS_PER["cm"], PdfWriter(), io.BytesIO()
    left, middle = (_A4[0] - _QUESTION[0]) / 2, _A4[1] / 2
    bottoms = middle + _BETWEEN / 2, middle - _BETWEEN / 2 - _QUESTION[1]
    reader = PdfReader(io.BytesIO(pdf))
    writer.pdf_header = reader.pdf_header
    writer.add_metadata({"/Creator": publish.CREATOR})
    for index, question in enumerate(reader.pages[: len(reader.pages) - has_header]):
        if index % 2 == 0:
            sheet = writer.add_blank_page(_A4[0] * cm, _A4[1] * cm)
            if has_header:
                top = bottoms[0] + _QUESTION[1] + 0.2
                sheet.merge_translated_page(reader.pages[-1], left * cm, top * cm)
        sheet.merge_translated_page(question, left * cm, bottoms[index % 2] * cm)
        sheet.compress_content_streams()
    writer.write(output)
    return output.getvalue()
