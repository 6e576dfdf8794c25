"""How the model does on its test rows or, if it has none, in cross-validation."""
