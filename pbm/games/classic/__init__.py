"""Ordinary move-and-fight games, whose rules are the settings in a gamebox."""
