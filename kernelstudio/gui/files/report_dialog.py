"""The dialog that asks what the report may include, and then makes the report."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QVBoxLayout, QWidget

from kernelstudio.commands.publish import carries_study, reason_to_leave_out
from kernelstudio.commands.report import report_contents, report_pdf
from kernelstudio.figures.export.printout import finished
from kernelstudio.gui.state.waiting import wait_for
from kernelstudio.gui.widgets.labels import plain_label, without_icons
from kernelstudio.i18n import tr
from kernelstudio.learning.progress import Progress
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Study
from kernelstudio.tools.held_out.report.figure import ReportPrintout


class ReportDialog(QDialog):
    def __init__(self, study: Study, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Write a report"))
        self.name_rows = QCheckBox(tr("List the rows that the model predicts badly"))
        self.embed = QCheckBox(tr("Include the study, so that Kernel Studio can open the report"))
        self.embed.setChecked(carries_study(study, study.view.figure, None))
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        save = buttons.addButton(tr("Save…"), QDialogButtonBox.ButtonRole.AcceptRole)
        without_icons(buttons)
        about = tr(
            "The report is a one-page PDF. It describes the data, how they were prepared, the"
            " model and how well it predicts. It also has a picture of the model."
        )
        warning, column = plain_label(reason_to_leave_out(study), muted=True), QVBoxLayout(self)
        for widget in (plain_label(about), self.name_rows, self.embed, warning, buttons):
            column.addWidget(widget)
        save.setDefault(True)  # which counts only once the button is in the dialog
        warning.setVisible(bool(warning.text()))
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)

    def pdf(self, solved: SolvedStudy, skipped: int, folds: int, seed: int) -> bytes:
        """Makes the report on another thread. Raises InputError or Cancelled."""
        names_rows, embeds = self.name_rows.isChecked(), self.embed.isChecked()
        gather = partial(report_contents, solved, skipped=skipped, folds=folds, seed=seed)

        def write(progress: Progress) -> bytes:
            contents = gather(names_rows=names_rows, progress=progress)
            return report_pdf(finished(ReportPrintout(contents), progress), contents.solved, embeds)

        return wait_for(tr("Writing the report"), write)
