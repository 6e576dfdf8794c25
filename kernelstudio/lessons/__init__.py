"""Guided lessons: their steps, and how a step notices that its task is done. No Qt."""
