"""What the data means: the board, counters, charts, scenario, orders and events."""
