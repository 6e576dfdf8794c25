"""matplotlib's settings and fonts, made the same on every machine."""
