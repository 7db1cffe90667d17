"""World War 3: 1976-1984. Each module is a chapter of the rules."""
