"""Clicks out letters at random in real order pads, and has the referee judge them."""
