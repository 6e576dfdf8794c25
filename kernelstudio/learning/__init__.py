"""The maths of kernels and models. It uses nothing of the window or the figures."""
