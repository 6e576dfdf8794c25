"""Kernel Studio: lifts, kernels and support vectors, drawn from your own points."""
