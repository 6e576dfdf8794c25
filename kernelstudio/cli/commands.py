"""The commands. Each returns the text to print."""

import json
from typing import Any

from kernelstudio.cli.arguments import given
from kernelstudio.cli.source import Source
from kernelstudio.cli.summary import mercer_summary, solution_summary
from kernelstudio.commands.overrides import with_multipliers, with_view
from kernelstudio.explain.diagnoses import diagnose
from kernelstudio.formats.atomic import write_atomically
from kernelstudio.formats.study import study_file
from kernelstudio.formats.writers import libsvm_out
from kernelstudio.formats.writers.report import mercer_report, solution_report
from kernelstudio.i18n import tr
from kernelstudio.learning.kernels.mercer import examine
from kernelstudio.learning.models.model import PENALTY
from kernelstudio.learning.models.perceptron import UPDATE_LIMIT
from kernelstudio.scene import Scene


def solve(source: Source) -> str:
    arguments = source.arguments
    outputs = (arguments.save, arguments.libsvm_model, arguments.libsvm_data)
    source.check_outputs(*outputs, update=arguments.save if source.is_study_file else None)
    scene = Scene.of(source.study)
    assert scene.solution is not None

    # Everything is made before anything is written, as a format may refuse the model.
    files = {}
    if arguments.libsvm_model:
        files[arguments.libsvm_model] = libsvm_out.model_text(scene.trained).encode()
    if arguments.libsvm_data:
        files[arguments.libsvm_data] = libsvm_out.data_text(scene.trained).encode()
    if arguments.save:
        files[arguments.save] = study_file.dumps(with_multipliers(scene.study, scene.solution))
    for path, data in files.items():
        write_atomically(path, data)

    if source.queries is not None and scene.classifier is None:
        source.remarks.append(tr("There is no classifier, so there are no predictions."))
    if arguments.json:
        names = (diagnosis.name for diagnosis in diagnose(scene))
        return _json(solution_report(scene.solution, scene.separability, names, source.queries))
    return solution_summary(scene, source.queries)


def export(source: Source) -> str:
    from kernelstudio.commands.publish import (  # only this command needs matplotlib
        export_figure,
        kind_of,
    )

    arguments = source.arguments
    kind_of(arguments.output)  # a wrong name shows before a long solve
    source.check_outputs(arguments.output, update=arguments.output if source.is_figure else None)
    study = with_view(source.study, arguments.view, arguments.lifted_as)
    if arguments.lifted_as and "lifted" not in study.view.figure.views:
        source.ignore(["lifted_as"])
    export_figure(Scene.of(study), arguments.output)
    return ""


def mercer(source: Source) -> str:
    source.ignore(given(source.arguments, ("model", PENALTY.name, UPDATE_LIMIT.name)))
    dataset = source.study.dataset
    report = examine(source.study.settings.kernel(dataset.points), dataset.points)
    if source.arguments.json:
        return _json(mercer_report(report))
    return mercer_summary(report, dataset)


def menu_entry(*, present: bool) -> str:
    from kernelstudio.desktop import set_menu_entry

    message = tr("Added {path}.") if present else tr("Removed {path}.")
    return message.format(path=set_menu_entry(present))


def _json(report: dict[str, Any]) -> str:
    return json.dumps(report, allow_nan=False)
