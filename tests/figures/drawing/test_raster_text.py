import numpy as np
import pytest
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.font_manager import FontProperties

from kernelstudio.figures.drawing.raster_text import inked_line
from kernelstudio.figures.setup.fonts import font_families

TEXTS = ["-1", "−0.25", "jig", "0.05 × f12 + …", "AVWay To λ₁ ≤ C", "支持向量 é", "שלום", "_", " x"]


@pytest.mark.parametrize("dpi", [96, 144, 192])
@pytest.mark.parametrize("size", [8.1, 9, 14])
@pytest.mark.parametrize("text", TEXTS)
def test_a_line_has_the_pixels_that_matplotlib_gives_it(text, size, dpi):
    font = FontProperties(family=font_families(), size=size)
    border, height = round(0.4 * size * dpi / 72), round(1.5 * size * dpi / 72)
    ours = inked_line(text, font, dpi, border, height).astype(int)
    renderer = RendererAgg(ours.shape[1] + 50, height, dpi)
    renderer.draw_text(renderer.new_gc(), border, height - border, text, font, 0)
    theirs, beyond = np.hsplit(np.asarray(renderer.buffer_rgba())[..., 3], [ours.shape[1]])
    assert theirs.any() and not beyond.any() and not ours[:, -border:].any()
    # The two differ a little in how they round a kerned letter's place, and mix letters that touch.
    assert np.abs(ours - theirs).sum() <= 0.02 * theirs.sum()
