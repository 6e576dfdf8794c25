"""The side panel and the status line."""
