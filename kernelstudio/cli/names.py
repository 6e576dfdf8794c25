"""The commands' names, which the launch of the window must know without the grammar's imports."""

COMMANDS = ("solve", "tune", "export", "mercer", "menu-entry")
