"""Datasets: the points, their target, and ready-made ones."""
