"""The maths, on NumPy and SciPy alone."""
