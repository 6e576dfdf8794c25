"""The primal, the dual and f(x) of the current model, and their numbers."""
