"""Why the selected point gets its answer."""
