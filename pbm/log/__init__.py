"""The turn log: one SQLite file, to which entries are only added. See docs/archivist/log.md."""
