"""Capturing, arranging and exporting scenes."""
