"""Point anywhere to see f(x) as a sum over the support vectors."""
