"""The `tune` command: a table of scores, the best settings, and the score to expect."""

import json
import math
from collections.abc import Mapping
from typing import Any

from kernelstudio.cli.arguments import flag, flags
from kernelstudio.cli.command_line import CommandLine
from kernelstudio.commands.tuning import Tuned
from kernelstudio.explain.held_out import expectation, headline
from kernelstudio.formats.study import study_file
from kernelstudio.i18n import tr
from kernelstudio.learning.analysis.accuracy_map import AccuracyMap
from kernelstudio.learning.kernels.kernels import BANDWIDTH, GAMMA
from kernelstudio.numerals import short


def tuned(line: CommandLine) -> str:
    given, study = line.given, line.study
    line.check_study_output()
    result = Tuned.of(study, line.own_values, line.test, given.get("folds"))
    grid = result.found.grid
    varied = (grid.across.name, GAMMA.name, BANDWIDTH.name)
    for name in (name for name in varied if name in given):
        if line.opened.imported and name != varied[0] and "standardise" not in given:
            note = tr(
                "The search tries its own values of γ. The only effect of {flag} is that the"
                " features are not standardised."
            )
            line.remark(note.format(flag=flag(name)))
        else:
            line.ignore([name])
    if grid.base.model != study.settings.model:
        note = tr("This model has no C, so the search uses --model {name} instead.")
        line.remarks.append(note.format(name=grid.base.model))
    if line.test:
        line.remark(
            tr(
                "The test rows were used to choose the settings, so they no longer give a fair"
                " test of the model."
            )
        )
    if "save" in given:
        study_file.save(result.study, given["save"])
    if "json" in given:
        return json.dumps(result.as_dict(), allow_nan=False)
    return "\n".join([*_map(result.found), "", *_outcome(result, study.settings.model, given)])


def _written(found: AccuracyMap, score: float) -> str:
    if math.isnan(score):
        return "-"
    return short(score, 3) if found.is_error else f"{100 * score:.1f}"


def _map(found: AccuracyMap) -> list[str]:
    grid, label = found.grid, found.grid.across.label
    widths = [*map(short, grid.bandwidths or grid.gammas)] or [""]
    table = [
        [f"{grid.width.label} \\ {label}" if grid.gammas else label, *map(short, grid.penalties)],
        *(
            [width, *(_written(found, score) for score in row)]
            for width, row in zip(widths, found.scores, strict=True)
        ),
    ]
    lengths = [max(map(len, column)) for column in zip(*table, strict=True)]
    if found.is_validated:
        heading = (
            tr("RMS error on {count:,} validation points:")
            if found.is_error
            else tr("Accuracy in % on {count:,} validation points:")
        )
    else:
        heading = (
            tr("RMS error, from {folds:,}-fold cross-validation on {count:,} points:")
            if found.is_error
            else tr("Accuracy in %, from {folds:,}-fold cross-validation on {count:,} points:")
        )
    heading = heading.format(count=found.point_count, folds=found.fold_count)
    return [heading, "", *(" ".join(map(str.rjust, row, lengths)) for row in table)]


def _outcome(result: Tuned, model: str, given: Mapping[str, Any]) -> list[str]:
    found, grid, best = result.found, result.found.grid, result.found.best
    if best is None or result.search is None:
        return [
            tr(
                "The solver found no verified solution for any of these settings. Try other values"
                " with --vary."
            )
        ]
    keywords: dict[str, Any] = {} if grid.base.model == model else {"model": grid.base.model}
    keywords |= grid.as_given(best)
    # Once γ is given, the features are standardised only if that is asked for.
    if grid.base.standardise and "standardise" not in given:
        keywords["standardise"] = True
    score = _written(found, found.scores[best]) + ("" if found.is_error else "%")
    lines = [
        tr("Best: {score}, with {flags}").format(score=score, flags=flags(keywords)),
        expectation(result.search.count, result.search.estimate, grid.base.task),
    ]
    if result.test:
        words = tr("On the test points, which were not used in the search: {score}.")
        lines.append(words.format(score=headline(result.test.found)))
    return lines
