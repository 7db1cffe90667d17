"""11.0 and 12.0 Combat."""
