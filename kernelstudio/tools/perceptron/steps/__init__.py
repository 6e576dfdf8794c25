"""The perceptron, one update at a time."""
