"""f as a sum of bumps: the representer theorem, one term at a time."""
