"""The one-page report: the data, the model, the scores and the picture."""
