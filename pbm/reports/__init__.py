"""From the view of a side to its report, in text and HTML."""
