"""Air units: their bases (6.4), missions and combat (11.3)."""
