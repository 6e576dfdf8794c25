"""Reading and writing files: data, studies, lessons, and results for other programs."""
