"""The lift, animated: a scrubber, a play button, and export as a GIF."""
