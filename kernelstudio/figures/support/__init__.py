"""The view of what each point contributes."""
