"""Objective: Moscow. A module for each chapter of the rules; `game` joins them to the engine."""
