"""Lays out views on a page, for export and print."""
