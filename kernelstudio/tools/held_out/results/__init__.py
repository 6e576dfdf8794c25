"""The tab that scores the model on its test points or, without any, by cross-validation."""
