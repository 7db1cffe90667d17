"""The Diplomacy Game, and Neutrals."""
