"""A reader for each kind of data file. Each gives a table."""
