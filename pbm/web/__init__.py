"""`pbm play` and `pbm serve`: routes and pages, with no rule and no SQL."""
