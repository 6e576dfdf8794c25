"""Maps of cross-validated scores that fill in the background. A click picks a cell's settings."""
