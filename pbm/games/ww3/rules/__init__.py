"""The rulebook's chapters. Each module's first line gives its case numbers."""
