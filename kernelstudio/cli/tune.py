"""The `tune` command: the map of cross-validated scores, and the flags of its best cell."""

import json
import math
from typing import Any

from kernelstudio.cli.arguments import flag, given
from kernelstudio.cli.source import Source
from kernelstudio.i18n import tr
from kernelstudio.learning.analysis.accuracy_map import AccuracyMap
from kernelstudio.learning.kernels.kernels import GAMMA
from kernelstudio.numerals import exact, short


def tuned(source: Source) -> str:
    arguments, study = source.arguments, source.study
    empty = AccuracyMap.of(study.dataset, study.settings, arguments.folds)
    source.ignore(given(arguments, (empty.grid.across.name, GAMMA.name, "bandwidth")))
    found = empty.completed()
    if found.grid.base.model != study.settings.model:
        note = tr("This model has no C, so the map is that of --model {name}.")
        source.remarks.append(note.format(name=found.grid.base.model))
    if arguments.json:
        return json.dumps(_report(found), allow_nan=False)
    return _summary(found, study.settings.model)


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
        "folds": [None if fold < 0 else fold for fold in found.folds.tolist()],
    }


def _summary(found: AccuracyMap, model: str) -> str:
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
    flags = [] if grid.base.model == model else [f"--model {grid.base.model}"]
    flags += [f"{flag(name)} {exact(value)}" for name, value in grid.values(best).items()]
    score = written(found.scores[best]) + ("" if found.is_error else "%")
    return "\n".join(
        [
            *lines,
            "",
            tr("Best: {score}, with {flags}").format(score=score, flags=" ".join(flags)),
            tr("The best score is a little flattering, as it was chosen from many."),
        ]
    )
