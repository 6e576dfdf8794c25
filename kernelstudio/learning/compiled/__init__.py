"""Runs the solver's innermost loops as machine code, without ever making anybody wait for it."""
