"""Rebuilds a game's map from public geography, following a recipe. See docs/referee/maps.md."""
