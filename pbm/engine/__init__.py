"""What every game shares: maps, charts, the position, events, steps and orders."""

OPEN = "open"
"""The game that has no rules."""
