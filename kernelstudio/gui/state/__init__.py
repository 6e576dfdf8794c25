"""The open study, its history and autosave, and the threads that solve it."""
