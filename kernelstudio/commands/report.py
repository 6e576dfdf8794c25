"""The one-page report, for the window, the command line and the API."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from matplotlib.figure import Figure

from kernelstudio.commands.publish import drawn_study, encoded
from kernelstudio.errors import InputError
from kernelstudio.figures.export.printout import finished
from kernelstudio.figures.setup import rc_params
from kernelstudio.formats.atomic import write_atomically
from kernelstudio.formats.tables.report import ColumnReport, column_reports
from kernelstudio.i18n import tr
from kernelstudio.learning.analysis.assessment import Assessment, tested
from kernelstudio.learning.analysis.cross_validation import FOLDS
from kernelstudio.learning.progress import Progress, unwatched
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.tools.held_out.report.figure import ReportPrintout
from kernelstudio.tools.held_out.report.words import Contents


def check_name(path: Path) -> None:
    if path.suffix.lower() != ".pdf":
        raise InputError(tr("The name {name} must end in .pdf.").format(name=path.name))


def report_contents(
    solved: SolvedStudy,
    scores: Assessment | None = None,
    *,
    columns: Sequence[ColumnReport] = (),
    skipped: int = 0,
    names_rows: bool = False,
    folds: int = FOLDS,
    seed: int = 0,
    progress: Progress = unwatched,
) -> Contents:
    """Does all the slow computation for a report, apart from its picture.

    Without `scores`, the model is scored on the study's test rows, or else by cross-validation.
    Raises InputError if there is no model.
    """
    if solved.trained is None:
        raise InputError(solved.refusal)
    if scores is None:
        found = tested(solved.trained, folds, seed, progress)
        scores = Assessment.of(solved.trained, found, solved.study.searches)
    columns = columns or column_reports(solved.study.dataset, solved.study.settings.task)
    pictured = _as_pictured(solved, names_rows).with_plane(progress)
    return Contents(solved, pictured, scores, columns, skipped, names_rows)


def _as_pictured(solved: SolvedStudy, names_rows: bool) -> SolvedStudy:
    """Returns the study set to show every point and the answer, whatever the window showed."""
    study = solved.study
    layers = study.view.layers if names_rows else study.view.layers - {"numbers"}
    view = replace(study.view, limits=None, layers=layers, hides_answer=False, vary=())
    return replace(solved, study=replace(study, view=view, new_rows=None), is_draft=False)


def export_report(contents: Contents, path: Path, embed_study: bool | None = None) -> None:
    """Writes the report as a PDF. Raises InputError if it cannot be written."""
    check_name(path)
    with rc_params.defaults():
        figure = finished(ReportPrintout(contents))
    write_atomically(path, report_pdf(figure, contents.solved, embed_study))


def report_pdf(figure: Figure, solved: SolvedStudy, embed_study: bool | None) -> bytes:
    """Returns the report's PDF. The study is embedded under the same rule as for any figure."""
    study = drawn_study(solved)
    return encoded(figure, "pdf", study.view.figure, study, embed_study)
