"""The parts of the window that list the lessons and play them."""
