"""Is it a kernel? Mercer's test on the user's points."""
