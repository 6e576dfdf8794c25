"""Formulas as people type them: parsed into a tree, and never executed."""
