"""The user's own words on a figure: its title, its names and its notes."""
