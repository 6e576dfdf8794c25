"""Your own lift or kernel: type one, and see whether it separates the points."""
