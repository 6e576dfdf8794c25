"""Kernels and lifts, their Gram matrices, and the functions that they span."""
