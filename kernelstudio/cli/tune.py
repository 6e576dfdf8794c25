"""The `tune` command: the map of cross-validated scores, and the flags of its best cell."""

import json
import math
from collections.abc import Mapping
from typing import Any

from kernelstudio.cli.arguments import flag, flags
from kernelstudio.cli.command_line import CommandLine
from kernelstudio.i18n import tr
from kernelstudio.learning.analysis.accuracy_map import AccuracyMap
from kernelstudio.learning.kernels.kernels import BANDWIDTH, GAMMA
from kernelstudio.numerals import short


def tuned(line: CommandLine) -> str:
    given, study = line.given, line.study
    empty = AccuracyMap.of(study.dataset, study.settings, given.get("folds"))
    varied = (empty.grid.across.name, GAMMA.name, BANDWIDTH.name)
    for name in (name for name in varied if name in given):
        if line.opened.imported and name != varied[0] and "standardise" not in given:
            note = tr("The search varies γ, so {flag} only keeps the features in their own units.")
            line.remark(note.format(flag=flag(name)))
        else:
            line.ignore([name])
    found = empty.completed()
    if found.grid.base.model != study.settings.model:
        note = tr("This model has no C, so the map is that of --model {name}.")
        line.remarks.append(note.format(name=found.grid.base.model))
    if "json" in given:
        return json.dumps(_report(found), allow_nan=False)
    return _summary(found, study.settings.model, given)


def _report(found: AccuracyMap) -> dict[str, Any]:
    grid, best = found.grid, found.best
    return {
        "C": None,
        grid.across.name: grid.penalties,
        "gamma": grid.gammas or [None],
        "metric": "rmse" if found.is_error else "accuracy",
        "scores": [[None if math.isnan(s) else s for s in row] for row in found.scores.tolist()],
        "best": best
        and {"C": None, "gamma": None, **grid.values(best), "score": found.scores[best]},
        "settings": best and grid.base.with_values(**grid.values(best)).keywords(),
        "folds": [None if fold < 0 else fold for fold in found.folds.tolist()],
    }


def _summary(found: AccuracyMap, model: str, given: Mapping[str, Any]) -> str:
    grid, best = found.grid, found.best

    def written(score: float) -> str:
        if math.isnan(score):
            return "-"
        return short(score, 3) if found.is_error else f"{100 * score:.1f}"

    label = grid.across.label
    table = [
        [f"γ \\ {label}" if grid.gammas else label, *map(short, grid.penalties)],
        *(
            [gamma, *map(written, row)]
            for gamma, row in zip(
                map(short, grid.gammas) if grid.gammas else [""], found.scores, strict=True
            )
        ),
    ]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    heading = (
        tr("RMS error, cross-validated on {count:,} points in {folds:,} folds:")
        if found.is_error
        else tr("Accuracy in %, cross-validated on {count:,} points in {folds:,} folds:")
    )
    lines = [heading.format(count=found.point_count, folds=found.fold_count), ""]
    lines += [" ".join(map(str.rjust, row, widths)) for row in table]
    if best is None:
        return "\n".join([*lines, "", tr("No solution could be verified in any cell.")])
    keywords: dict[str, Any] = {} if grid.base.model == model else {"model": grid.base.model}
    keywords |= grid.values(best)
    # Once γ is given, the features are standardised only if that is asked for.
    if grid.base.standardise and "standardise" not in given:
        keywords["standardise"] = True
    score = written(found.scores[best]) + ("" if found.is_error else "%")
    return "\n".join(
        [
            *lines,
            "",
            tr("Best: {score}, with {flags}").format(score=score, flags=flags(keywords)),
            tr("The best score is a little flattering, as it was chosen from many."),
        ]
    )
