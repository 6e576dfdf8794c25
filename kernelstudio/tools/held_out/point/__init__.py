"""The tab that explains the prediction for the selected point."""
