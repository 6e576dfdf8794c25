import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from kernelstudio.figures.export.frame_canvas import FrameCanvas


def frames(kind):
    figure = Figure((3, 2))
    canvas = kind(figure)
    label = figure.text(0.103, 0.31, "margin, γ")
    figure.text(0.7, 0.2, r"$\frac{1}{w}$", rotation=30, alpha=0.5)
    figure.text(2, 2, "off the page")
    changes = [{}, {"color": "red"}, {"text": "slack"}, {"fontsize": 14}, {"x": 0.105}]
    for change in changes:
        label.set(**change)
        for paper in ("white", "gold", "lightblue"):
            figure.set_facecolor(paper)
            canvas.draw()
            yield np.asarray(canvas.buffer_rgba()).astype(int)


def test_text_that_is_copied_from_an_earlier_frame_looks_like_text_drawn_afresh():
    for copied, fresh in zip(frames(FrameCanvas), frames(FigureCanvasAgg), strict=True):
        assert np.ptp(fresh[..., 1]) > 100
        assert np.abs(copied - fresh).max() <= 3
