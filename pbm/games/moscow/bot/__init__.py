"""The simulated player, and the invariants that simulations check."""
