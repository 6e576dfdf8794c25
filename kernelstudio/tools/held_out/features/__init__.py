"""Which features matter to the model."""
