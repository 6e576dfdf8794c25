"""Analyses of a dataset or a solution, such as separability, uniqueness and accuracy."""
