"""Decides what is in sight: which views, which tool, and whether the window is presenting."""
