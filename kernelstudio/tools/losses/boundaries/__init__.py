"""The tab that compares the boundaries that the loss functions lead to."""
