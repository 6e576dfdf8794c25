"""The tab on which the user places a line, and compares it with the SVM's line."""
