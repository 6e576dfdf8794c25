"""The three views as widgets, and what the mouse and keys do in them."""
