"""Sequential minimal optimisation (SMO), for a kernel without explicit features."""
