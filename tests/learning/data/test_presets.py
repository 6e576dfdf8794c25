import numpy as np
import pytest
from sklearn.datasets import load_iris

from kernelstudio.learning.data.presets import COUNT, PRESETS, PresetChoice

SAMPLED = [n for n, preset in PRESETS.items() if COUNT.name in [p.name for p in preset.parameters]]


def test_iris_is_scikit_learns_copy_and_keeps_its_row_numbers():
    ours, theirs = PresetChoice("iris").dataset(), load_iris()
    assert np.array_equal(ours.points, theirs.data)
    assert np.array_equal(ours.classes, theirs.target)
    assert ours.class_names == tuple(theirs.target_names)
    assert ours.removed([0]).row_name(0) == "2"


@pytest.mark.parametrize("name", SAMPLED)
def test_a_sampled_preset_has_as_many_points_as_were_asked_for(name):
    for count in (2, 7, 501):
        assert len(PresetChoice(name, {"count": count}).dataset()) == count


def test_blobs_share_their_points_among_the_classes():
    blobs = PresetChoice("several-blobs", {"count": 50, "class_count": 12}).dataset()
    assert blobs.class_counts.tolist() == [5, 5] + [4] * 10


def test_no_threshold_parts_the_number_line():
    line = PresetChoice("number-line").dataset()
    assert np.count_nonzero(np.diff(line.classes[line.points[:, 0].argsort()])) == 2
