"""Cover's theorem, tried on the user's points."""
