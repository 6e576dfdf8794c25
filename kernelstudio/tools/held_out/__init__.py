"""Held-out results: how the model does on new points, and the map of how other settings would."""
