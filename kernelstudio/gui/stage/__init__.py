"""Decides which views and which tool are visible, and whether the window is presenting."""
