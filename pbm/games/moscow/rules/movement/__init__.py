"""5.0 and 9.0 Movement."""
