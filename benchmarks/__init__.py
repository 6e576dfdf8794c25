"""Benchmarks of speed and memory. Each row and its baseline are measured in the same run."""
