"""The perceptron's answer depends on the order of the points. The SVM's does not."""
