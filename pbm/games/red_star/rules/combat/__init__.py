"""Fire Combat, Close Assault and their results."""
