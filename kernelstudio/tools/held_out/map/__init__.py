"""The tab that charts the cross-validated score of many settings, to choose among them."""
