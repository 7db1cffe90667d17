"""`pbm play`, `pbm serve` and the editor: routes and pages, with no rule and no SQL."""
