"""Solves the quadratic programme of every SVM. This package knows no dataset, label or message."""
