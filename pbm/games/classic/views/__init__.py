"""The facts for forms, reports, maps and the order pad."""
