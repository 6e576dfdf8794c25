"""The dual, opened."""
