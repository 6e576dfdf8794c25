"""The grid that compares settings, live in the window."""
