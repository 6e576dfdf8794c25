"""The teaching tools, one in each folder."""
