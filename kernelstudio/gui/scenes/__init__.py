"""Capturing, arranging and exporting scenes. The code calls one a `Slide`."""
