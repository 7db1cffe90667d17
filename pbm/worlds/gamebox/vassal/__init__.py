"""Reads VASSAL modules. Nothing in one is run."""
