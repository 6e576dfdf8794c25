"""The tab that lists each point's multiplier and its position relative to the margin."""
