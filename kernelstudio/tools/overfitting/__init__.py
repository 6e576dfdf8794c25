"""Overfitting: compare two solutions, in training and cross-validated."""
