"""The referee's work, as a Python API. See docs/api.md."""
