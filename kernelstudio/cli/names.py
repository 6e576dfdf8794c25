"""The commands' names, which the launch of the window must know without the grammar's imports."""

COMMANDS = ("solve", "tune", "report", "export", "mercer", "menu-entry")
