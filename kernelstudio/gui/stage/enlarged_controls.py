"""Enlarges icons, tick boxes and sliders for a presentation. Qt does not scale them with text."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import (
    QAbstractButton,
    QCheckBox,
    QProxyStyle,
    QRadioButton,
    QSlider,
    QStyle,
    QStyleOption,
    QWidget,
)

_Metric = QStyle.PixelMetric
_GROWING = {
    *(_Metric.PM_IndicatorWidth, _Metric.PM_IndicatorHeight),
    *(_Metric.PM_ExclusiveIndicatorWidth, _Metric.PM_ExclusiveIndicatorHeight),
    *(_Metric.PM_SliderLength, _Metric.PM_SliderThickness),
}


class _Enlarged(QProxyStyle):
    def __init__(self, growth: float, parent: QWidget) -> None:
        super().__init__("Fusion")
        self.setParent(parent)
        self._growth = growth

    def pixelMetric(
        self,
        metric: QStyle.PixelMetric,
        option: QStyleOption | None = None,
        widget: QWidget | None = None,
    ) -> int:
        usual = super().pixelMetric(metric, option, widget)
        return round(self._growth * usual) if metric in _GROWING else usual


def enlarge_controls(root: QWidget, growth: float) -> None:
    """Scales all the controls inside `root`. A `growth` of 1 restores their usual size."""
    former = root.findChildren(_Enlarged)
    style = None if growth == 1 else _Enlarged(growth, root)
    for control in root.findChildren(QWidget):
        if isinstance(control, QCheckBox | QRadioButton | QSlider):
            control.setStyle(style)  # type: ignore[arg-type]  # None is the application's
        elif isinstance(control, QAbstractButton):
            usual = control.property("usualIconSize") or QSize(control.iconSize())
            control.setProperty("usualIconSize", usual)
            control.setIconSize(usual * growth)
    for each in former:
        each.setParent(None)
