"""The maths of the teaching tools."""
