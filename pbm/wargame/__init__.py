"""What hex wargames share, as small functions and frozen policies. It knows no game."""
