"""What every game shares: maps, charts, the position, events, steps and orders."""
