"""The boundary that each loss leads to, and where it was before the points last changed."""
