"""Kernels and lifts, their Gram matrices, and the decision functions that are built from them."""
