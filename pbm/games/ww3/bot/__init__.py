"""The computer player, and the random one that soaks the rules."""
