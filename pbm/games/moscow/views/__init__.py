"""Facts for forms, reports, maps and the pad."""
