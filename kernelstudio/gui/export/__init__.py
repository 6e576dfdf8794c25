"""The dialog and the actions that export figures and animations."""
