import numpy as np
import pytest
from matplotlib.backends.backend_agg import RendererAgg

from kernelstudio.figures.drawing.markers import markers
from kernelstudio.figures.drawing.pen import Box, Marker, Pen
from kernelstudio.figures.theme import LIGHT
from kernelstudio.gui.canvases.marker_copier import marker_copier


@pytest.mark.parametrize("dpi", [96, 144, 192])
@pytest.mark.parametrize("clip", [Box(10, 140.4, 20.2, 130), None])
@pytest.mark.parametrize(
    "marker",
    [
        *map(Marker.of, [LIGHT.class_points(0, 20), LIGHT.halo(200), LIGHT.mistake(20)]),
        markers(LIGHT, 200).spotlight[1],
    ],
)
def test_markers_look_the_same_in_the_window_as_in_a_file(marker, clip, dpi):
    places = np.random.default_rng(0).uniform(-5, 165, (80, 2))
    places[:3] = (np.nan, 1), (1e300, 50), (30, 60)  # the last is on the corner of a pixel

    def painted(is_copied):
        renderer = RendererAgg(160 * dpi // 72, 150 * dpi // 72, dpi)
        with marker_copier(renderer) as copier:
            pen = Pen(renderer, np.array([3, 4]), is_quick=True, copier=is_copied and copier)
            pen.fill(Box(-9, 200, -9, 200).corners, "wheat")
            pen.clip(clip)
            pen.marks(places, marker)
        return np.asarray(renderer.buffer_rgba()).astype(int)

    copied, drawn = painted(True), painted(False)
    assert np.ptp(drawn[..., 2]) > 10
    assert np.abs(copied - drawn).max() <= 3
