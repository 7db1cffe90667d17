"""Objective: Moscow. Start at `game`, which joins it to the engine."""
