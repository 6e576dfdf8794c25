"""Each point's multiplier and case, and the proof by deletion that only support vectors matter."""
