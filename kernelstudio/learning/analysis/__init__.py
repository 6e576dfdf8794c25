"""What can be said of a dataset or a solution: separability, uniqueness, accuracy."""
