"""What computer players and random ones share, whatever the game."""
