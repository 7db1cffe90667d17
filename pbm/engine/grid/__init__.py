"""Hexes, their names, and the ways and lines of sight between them."""
