"""The models. Each is one definition, listed in `catalogue.py`."""
