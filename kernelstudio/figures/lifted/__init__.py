"""The lifted view: how its coordinates are worked out, projected and drawn."""
