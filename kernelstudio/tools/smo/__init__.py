"""SMO, step by step."""
