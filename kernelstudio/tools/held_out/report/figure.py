"""Lays out the report's page: its words, its charts of scores, and the picture."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.transforms import Bbox

from kernelstudio.explain.held_out import scored_on
from kernelstudio.figures.export.paragraph import CAPTION_SIZE, LEADING, Paragraph
from kernelstudio.figures.original.view import OriginalView
from kernelstudio.figures.setup import rc_params
from kernelstudio.figures.setup.fonts import load_fallbacks, names_in
from kernelstudio.figures.theme import GREYSCALE, LIGHT
from kernelstudio.i18n import sentences, tr
from kernelstudio.learning.analysis.assessment import Assessment
from kernelstudio.learning.progress import Progress
from kernelstudio.tools.held_out.report.words import Contents, picture_note, sections, title
from kernelstudio.tools.held_out.results.figure import ResidualsView, ResultsView, RocView
from kernelstudio.version import __version__

# All lengths are in points. The page is A4.
_WIDTH, _HEIGHT, _SIDE, _TOP, _BOTTOM = 595.28, 841.89, 51.0, 42.0, 50.0
_HEADINGS = 78.0  # the width of the column of headings
_CAPTION = 425.0  # where the column begins that holds the picture's caption
_CHART, _GAP = 140.0, 9.0  # the usual height of a chart of scores, and the space between parts
_MOST_LINES = 10  # of one section
_BOLD = {"fontweight": "bold"}


class ReportPrintout:
    """The report as a `Printout`.

    The words and the scores are drawn at once, and the picture is drawn later from its recipe.
    """

    def __init__(self, contents: Contents) -> None:
        self._solved, parts = contents.pictured, sections(contents)
        study, self._note = self._solved.study, picture_note(contents)
        load_fallbacks([*names_in(study), *(text for _, text in parts)])
        style = GREYSCALE if study.view.figure.colours == "greyscale" else LIGHT
        self._style = style = replace(style, font_size=9.0, marker_size=4.5).for_study(study)
        self.figure: Figure = rc_params.IsolatedFigure(
            (_WIDTH / 72, _HEIGHT / 72), dpi=96, facecolor=style.paper
        )
        self._top = _HEIGHT - _TOP
        self._write(title(contents), _SIDE, 2, style.text(1.7) | _BOLD)
        self._rule()
        for heading, text in parts:
            self._set(heading, _SIDE, 1, style.text() | _BOLD).write(self.figure, _SIDE, self._top)
            self._write(text, _SIDE + _HEADINGS, _MOST_LINES, style.text())
        self._rule()
        self._draw_scores(contents.scores)
        self._rule()
        self._write(tr("The points and the model"), _SIDE, 1, style.text() | _BOLD, 2)
        self._picture = OriginalView(self.figure, style, for_print=True)
        self._picture.place(_cell(_SIDE, _BOTTOM + _GAP / 2, _CAPTION - _GAP / 2, self._top))
        footer = self._set(f"Kernel Studio {__version__}", _SIDE, 1, style.text(0.8, style.muted))
        footer.write(self.figure, _SIDE, _BOTTOM)

    def recipe(self) -> Callable[[Progress], Sequence[object]]:
        recipe, solved = self._picture.recipe(), self._solved
        return lambda progress: [recipe(solved, progress)]

    def show(self, pictures: Sequence[Any]) -> bool:
        self._picture.show(self._solved, pictures[0])
        look = self._style.text(CAPTION_SIZE, self._style.muted)
        most_lines = int((self._top - _BOTTOM) / (LEADING * look["fontsize"]))
        self._write(sentences(self._picture.caption(), self._note), _CAPTION, most_lines, look)
        return True

    def _draw_scores(self, scores: Assessment) -> None:
        """Draws the confusion matrix and any ROC curve, or the predictions and residuals."""
        style, top = self._style, self._top
        kinds: list[type[ResultsView | RocView]] = [ResultsView]
        kinds += [RocView] * bool(scores.found.roc) + [ResidualsView] * scores.found.task.has_target
        width, height = (_WIDTH - 2 * _SIDE) / len(kinds), _CHART
        for number, kind in enumerate(kinds):
            chart = kind(self.figure, style, for_print=True, has_heading=False)
            chart.set_results(scores)
            if chart.shape and len(kinds) == 1:
                rows = chart.shape[0]
                height = min(40 + rows * max(13, 22 - rows), 0.55 * (top - _BOTTOM))
            self._top, left = top, _SIDE + number * width
            words = tr("{chart}, {rows}").format(chart=chart.title(), rows=scored_on(scores))
            self._write(chart.title() if number else words, left, 1, style.text() | _BOLD, 2)
            chart.place(_cell(left, self._top - height, left + width, self._top))
        self._top -= height + _GAP / 2

    def _set(self, text: str, left: float, most_lines: int, look: dict[str, Any]) -> Paragraph:
        return Paragraph.set(text, _WIDTH - _SIDE - left, most_lines, look)

    def _write(
        self, text: str, left: float, most_lines: int, look: dict[str, Any], gap: float = _GAP
    ) -> None:
        """Writes a paragraph under what has been written so far."""
        paragraph = self._set(text, left, most_lines, look)
        paragraph.write(self.figure, left, self._top)
        self._top -= paragraph.height + gap

    def _rule(self) -> None:
        ends, level = [_SIDE / _WIDTH, 1 - _SIDE / _WIDTH], self._top / _HEIGHT
        self.figure.add_artist(Line2D(ends, [level, level], color=self._style.rule, lw=0.75))
        self._top -= _GAP


def _cell(left: float, bottom: float, right: float, top: float) -> Bbox:
    return Bbox.from_extents(left / _WIDTH, bottom / _HEIGHT, right / _WIDTH, top / _HEIGHT)
