"""The Air War."""
