"""The kernel trick: the same number, with and without the features."""
