"""The quadratic programme behind every SVM. It knows no dataset, label or message."""
