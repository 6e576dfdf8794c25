"""A result in words: verdicts, diagnoses, suggestions and workings. No matplotlib."""
