"""The commands. Each returns the text to print."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from kernelstudio.cli.command_line import CommandLine
from kernelstudio.cli.mercer import mercer_summary
from kernelstudio.cli.summary import solution_summary
from kernelstudio.commands.held_out import evaluated
from kernelstudio.commands.libsvm_export import data_export, model_export
from kernelstudio.commands.options import FIGURE, among
from kernelstudio.explain.diagnoses import diagnose
from kernelstudio.formats.atomic import write_atomically
from kernelstudio.formats.study import study_file
from kernelstudio.formats.writers.report import Report, mercer_report, solution_report
from kernelstudio.i18n import tr
from kernelstudio.learning.kernels.mercer import examine
from kernelstudio.learning.training import prepared
from kernelstudio.solved_study import SolvedStudy, with_multipliers


def solve(line: CommandLine) -> str:
    given = line.given
    line.check_study_output(given.get("libsvm_model"), given.get("libsvm_data"))
    update = given.get("save") if line.is_study_file else None
    solved = SolvedStudy.of(line.study)
    trained = solved.trained
    assert trained is not None
    scores = evaluated(line.study, trained, line.overrides, line.test, given.get("folds"))

    # Everything is made before anything is written, as a format may refuse the model.
    files: list[tuple[Path, bytes]] = []
    exports = [(given["libsvm_model"], model_export(trained))] if "libsvm_model" in given else []
    if "libsvm_data" in given:
        exports.append((given["libsvm_data"], data_export(trained, line.test)))
    for path, made in exports:
        files += made.files(path).items()
        line.remark(made.note, made.second_file_note(path))
    if "save" in given:
        files.append((given["save"], study_file.dumps(with_multipliers(solved.study, trained))))
    line.check_outputs(*(path for path, _ in files), update=update)
    for path, data in files:
        write_atomically(path, data)

    if (line.queries or line.test or given.get("folds")) and not trained.fits:
        line.remarks.append(tr("No model was found, so there are no predictions."))
    if "json" not in given:
        return solution_summary(solved, line, scores)
    names = (diagnosis.name for diagnosis in diagnose(solved))
    queries = line.queries.points if line.queries else None
    values = Report(trained, scores, None, line.opened.columns, line.opened.skipped)
    return _json(solution_report(values, solved.separability, names, queries))


def tune(line: CommandLine) -> str:
    from kernelstudio.cli.tune import tuned

    return tuned(line)


def report(line: CommandLine) -> str:
    from kernelstudio.commands.publish import check_keeps_study  # only these need matplotlib
    from kernelstudio.commands.report import check_name, export_report, report_contents

    given, output, study = line.given, line.given["output"], line.study
    check_name(output)
    line.check_outputs(output, update=output if line.is_figure else None)
    if line.is_at(output):
        check_keeps_study(study, replace(study, scenes=()), output, given.get("embed_study"))
    solved = SolvedStudy.of(study)
    assert solved.trained is not None
    scores = evaluated(study, solved.trained, line.overrides, line.test, given.get("folds"))
    columns, skipped, names_rows = (
        line.opened.columns,
        len(line.opened.skipped),
        "name_rows" in given,
    )
    contents = report_contents(
        solved, scores, columns=columns, skipped=skipped, names_rows=names_rows
    )
    export_report(contents, output, given.get("embed_study"))
    return ""


def export(line: CommandLine) -> str:
    from kernelstudio.commands import motion  # only these need matplotlib
    from kernelstudio.commands.figure_choices import with_figure
    from kernelstudio.commands.plane_report import plane_report
    from kernelstudio.commands.publish import check_keeps_study, export_figure, kind_of
    from kernelstudio.commands.publish_animation import export_animation

    given = line.given
    line.check_outputs(given["output"], update=given["output"] if line.is_figure else None)
    if given.get("scenes"):
        return _export_scenes(line)
    output, embed_study, animate = given["output"], given.get("embed_study"), given.get("animate")
    # Report a wrong name or a wrong animation before a long solve.
    (kind_of if animate is None else motion.kind_of)(output)
    study = with_figure(line.study, **{"view": motion.view_for(animate), **among(FIGURE, given)})
    moving = None if animate is None else motion.motion_of(study, animate, given.get("frames"))
    if "frames" in given and not moving:
        line.ignore(["frames"])
    if given.get("view") == "all" and study.view.vary:
        line.ignore(["view"])
    if given.get("lifted_as") and "lifted" not in study.view.figure.views:
        line.ignore(["lifted_as"])
    if line.is_at(output):
        check_keeps_study(study, replace(study, scenes=()), output, embed_study)
    if given.get("plane") and study.slice.shows_all_features:
        line.ignore(["plane"])
    solved = SolvedStudy.of(study).with_plane()
    if moving:
        export_animation(solved, moving, output, embed_study)
    else:
        export_figure(solved, output, embed_study)
    return _json(plane_report(solved)) if "json" in given else ""


def _export_scenes(line: CommandLine) -> str:
    from kernelstudio.commands.publish import check_keeps_study
    from kernelstudio.commands.publish_scenes import export_scenes, key_path

    study, given = line.study, line.given
    layout, output, embed_study = given["scenes"], given["output"], given.get("embed_study")
    if layout == "worksheet":  # which drops the answers, so it never replaces its source
        line.check_outputs(output, key_path(output), update=None)
    if line.is_at(output):
        check_keeps_study(study, study, output, embed_study)
    # Each scene has its own settings and view.
    line.ignore(name for name in given if name not in ("file", "scenes", "output", "embed_study"))
    line.remarks += filter(None, [export_scenes(study, layout, output, embed_study)])
    return ""


def mercer(line: CommandLine) -> str:
    settings = line.study.settings
    dataset, rows, _ = prepared(line.study.dataset, settings)
    report = examine(settings.kernel(dataset.points), dataset.points)
    if "json" in line.given:
        return _json(mercer_report(report))
    return mercer_summary(report, line.study, rows)


def menu_entry(*, present: bool) -> str:
    from kernelstudio.desktop import set_menu_entry

    message = tr("Added {path}.") if present else tr("Removed {path}.")
    return message.format(path=set_menu_entry(present))


def _json(report: dict[str, Any]) -> str:
    return json.dumps(report, allow_nan=False)
