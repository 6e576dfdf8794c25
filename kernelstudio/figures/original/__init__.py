"""The view of the original space."""
