"""The figures of the teaching tools."""
