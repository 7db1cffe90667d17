"""From the text of a letter to its envelope and orders, with line numbers for messages."""
