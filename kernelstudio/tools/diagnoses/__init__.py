"""Diagnoses: what is wrong with the result, why, and what to try."""
