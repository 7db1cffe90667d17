"""What the data means: the board, counters, charts, scenarios, orders and events."""
