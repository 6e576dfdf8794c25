"""Writes results for other programs: JSON, CSV, LIBSVM, Python, GIFs and web pages."""
