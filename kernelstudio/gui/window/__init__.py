"""Starts the application, and assembles the main window from the parts in the layers below."""
