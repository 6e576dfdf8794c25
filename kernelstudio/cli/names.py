"""The names of the commands. They are kept apart, so that the window starts without argparse."""

COMMANDS = ("solve", "tune", "report", "export", "mercer", "menu-entry")
