"""Turns a table of cells into a dataset."""
