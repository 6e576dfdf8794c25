"""Place a line of your own, then see the SVM's."""
