"""Guided lessons: their steps, questions and hints, and how a step notices that it is done."""
