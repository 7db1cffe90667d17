"""Ground Combat."""
