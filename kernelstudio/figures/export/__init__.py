"""Views laid out on a page for print."""
