"""The tab that shows f(x), for any x, as a sum over the support vectors."""
