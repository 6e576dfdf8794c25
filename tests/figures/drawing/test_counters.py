import numpy as np
import pytest
from matplotlib.backends.backend_agg import RendererAgg

from kernelstudio.figures.drawing.pen import Pen


def ink(text, dpi, is_quick):
    renderer = RendererAgg(400, 60, dpi)
    Pen(renderer, np.zeros(2), is_quick=is_quick).text(6, 12, text, 9, "#000000")
    return np.asarray(renderer.buffer_rgba())[..., 3].astype(float)


@pytest.mark.parametrize("dpi", [96, 192])
@pytest.mark.parametrize(
    "text", ["on margin: 1,207 points", "C = 0.125", "支持向量：38", "✗: 12", "C = 1.5e−7 ↑"]
)
def test_a_number_set_digit_by_digit_looks_like_one_set_whole(text, dpi):
    quick, whole = (ink(text, dpi, is_quick) for is_quick in (True, False))
    assert quick.sum() == pytest.approx(whole.sum(), rel=0.03)
    ends = [np.flatnonzero(image.any(axis=0))[[0, -1]] for image in (quick, whole)]
    assert ends[0] == pytest.approx(ends[1], abs=3)
