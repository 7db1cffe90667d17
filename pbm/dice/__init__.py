"""Dice that nobody rolls: market pages, the rolls they give, and the day they come from."""
