"""Datasets, the presets, and the preparation of a table's rows for a model."""
