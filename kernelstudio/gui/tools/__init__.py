"""The teaching tools, each of which opens beside the three main views."""
