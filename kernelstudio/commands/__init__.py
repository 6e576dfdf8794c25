"""The operations that the window, the command line and the API share."""
