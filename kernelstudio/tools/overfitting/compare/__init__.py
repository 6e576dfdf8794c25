"""Pin a solution, and compare it with the live one."""
