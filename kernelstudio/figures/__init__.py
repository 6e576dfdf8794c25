"""Draws a solved study with matplotlib, for the window and for export alike."""
