"""The tab that shows how the perceptron's boundary depends on the order of the points."""
