"""The path over C."""
