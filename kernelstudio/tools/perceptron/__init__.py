"""Your line, then the perceptron's."""
