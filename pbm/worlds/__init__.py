"""Reads scenarios, maps and charts into the world that a game carries."""
