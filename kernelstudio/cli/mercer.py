"""Describes the result of the `mercer` command in words."""

import numpy as np

from kernelstudio.cli.account import kernel_line
from kernelstudio.cli.text_tables import (
    DIGITS,
    EIGENVALUES_SHOWN,
    cells,
    numbers,
    weighted_points,
    without_rounding,
)
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Indices
from kernelstudio.learning.kernels.mercer import MercerReport
from kernelstudio.numerals import short
from kernelstudio.study import Study


def mercer_summary(report: MercerReport, study: Study, rows: Indices) -> str:
    return "\n".join([kernel_line(study.settings), _finding(report, study, rows)])


def _finding(report: MercerReport, study: Study, rows: Indices) -> str:
    if report.asymmetry:
        i, j = report.asymmetry
        forward, backward = cells([report.gram[i, j], report.gram[j, i]])
        first, second = (study.dataset.row_name(row) for row in rows[[i, j]])
        pair = f"K[{first}, {second}] = {forward}, K[{second}, {first}] = {backward}"
        return "\n".join(
            [tr("The Gram matrix is not symmetric, so this is not a valid kernel."), pair]
        )
    values = without_rounding(np.asarray(report.eigenvalues))
    half = EIGENVALUES_SHOWN // 2
    few = len(values) <= EIGENVALUES_SHOWN
    shown = numbers(values) if few else f"{numbers(values[:half])}, …, {numbers(values[-half:])}"
    finding = (
        tr("The Gram matrix of these points is symmetric and positive semi-definite.")
        if report.positive_semidefinite
        else tr("The Gram matrix has a negative eigenvalue, so this is not a valid kernel.")
    )
    rank = (
        tr("Rank at least {rank:,} of {count:,}")
        if report.may_hide_rank
        else tr("Rank: {rank:,} of {count:,}")
    ).format(rank=report.rank, count=len(values))
    lines = [finding, rank, tr("Eigenvalues: {values}").format(values=shown), ""]
    if report.witness is None or report.witness_value is None:
        lines.append(
            tr(
                "This does not prove that the kernel is valid. A valid kernel must pass this test"
                " on every set of points."
            )
        )
    else:
        message = tr(
            "For a valid kernel, vᵀKv is a squared length, so it is never negative. But the"
            " numbers v below give vᵀKv = {value}:"
        )
        lines.append(message.format(value=short(report.witness_value, DIGITS)))
        lines += weighted_points(study, rows, "v", report.witness)
    return "\n".join(lines)
