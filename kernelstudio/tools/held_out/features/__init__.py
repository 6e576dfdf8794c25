"""The tab that shows which features matter to the model."""
