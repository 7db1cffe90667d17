"""The simulated player, and the invariants that a simulation checks."""
