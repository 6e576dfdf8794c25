"""The window in which Help shows the manual. It needs no network and no browser."""
