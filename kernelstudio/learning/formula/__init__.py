"""Reads the formulas that users type. A formula is parsed into a tree, and never executed."""
