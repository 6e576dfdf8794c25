"""Speed and memory, each row measured beside its baseline in the same run."""
