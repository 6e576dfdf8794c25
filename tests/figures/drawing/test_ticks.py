from datetime import datetime, timedelta
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure

from kernelstudio.figures.drawing.pen import text_width
from kernelstudio.figures.drawing.ticks import round_step, spaced_ticks
from kernelstudio.figures.original.view import OriginalView
from kernelstudio.figures.theme import LIGHT
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.kinds import ColumnType, Kind
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Study

DATE = ColumnType(Kind.DATE)


def do_not_touch(marks, scale):
    return all(
        (text_width(a.label, 8) + text_width(b.label, 8)) / 2 < scale * (b.value - a.value)
        for a, b in pairwise(marks)
    )


@given(st.floats(-100_000, 100_000), st.floats(-1, 5.5))
def test_a_date_tick_stands_at_the_moment_that_its_label_names(low, power):
    span = 10**power
    marks = spaced_ticks(low, low + span, 600, 8, round_step(span / 8), DATE)
    assert len(marks) >= 2 and do_not_touch(marks, 600 / span)
    for value, label in marks:
        moment = datetime.fromisoformat(label + "0000-01-01"[len(label) :])
        assert value == pytest.approx((moment - datetime(1970, 1, 1)) / timedelta(days=1), abs=1e-6)


@pytest.mark.parametrize(("low", "high"), [(-1e12, 1e12), (1e9, 1e9 + 1), (0.3, 0.3 + 1e-9)])
def test_dates_survive_any_zoom(low, high):
    marks = spaced_ticks(low, high, 600, 8, round_step((high - low) / 8), DATE)
    assert all(low <= value <= high for value, _ in marks)


@pytest.mark.parametrize("count", [2, 7, 50])
def test_words_are_cut_or_thinned_until_they_fit(count):
    words = tuple(f"{at} is a long word for a category" for at in range(count))
    marks = spaced_ticks(-0.5, count - 0.5, 400, 8, 0.2, ColumnType(Kind.CATEGORY, words))
    assert len(marks) >= min(count, 7) and do_not_touch(marks, 400 / count)
    assert all(words[value].startswith(label.rstrip("…")) for value, label in marks)


def test_the_original_view_names_dates_and_words_on_its_axes():
    ports = ColumnType(Kind.CATEGORY, ("S", "Cherbourg", "Q"))
    points = np.column_stack([np.linspace(-3653, -400, 6), [0, 1, 2] * 2])
    dataset = Dataset(points, [0, 1] * 3, column_types=(DATE, ports))
    view = OriginalView(Figure((6, 5)), LIGHT, for_print=True)
    view.draw(SolvedStudy.of(Study(dataset)))
    assert {"1960", "1962", "1968"} <= {tick.label for tick in view.frame.x_ticks}
    assert view.frame.y_ticks == ((0, "S"), (1, "Cherbourg"), (2, "Q"))
