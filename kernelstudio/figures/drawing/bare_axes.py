"""Axes for a chart that draws its own frame and ticks."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis, YAxis


class _Unused(Axis):
    """Ignores the calls that would make ticks. They take most of the time of making an `Axes`."""

    def set_clip_path(self, *arguments: Any, **keywords: Any) -> None:
        pass

    def set_tick_params(self, *arguments: Any, **keywords: Any) -> None:
        pass


class _UnusedX(_Unused, XAxis):
    pass


class _UnusedY(_Unused, YAxis):
    pass


class BareAxes(Axes):
    """Axes that must be switched off, because their ticks are never set up."""

    def _init_axis(self) -> None:
        self.xaxis, self.yaxis = _UnusedX(self, clear=False), _UnusedY(self, clear=False)
