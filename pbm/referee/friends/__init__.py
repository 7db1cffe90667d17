"""Two friends without a referee: each keeps a copy, which follows the other's receipts."""
