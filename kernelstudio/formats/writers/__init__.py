"""Results for other programs: JSON, CSV, LIBSVM and Python."""
