"""The tab that shows the model's primal and dual problems and f(x), with their values."""
