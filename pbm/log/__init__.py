"""The turn log: one SQLite file, to which entries are only ever added. See docs/log.md."""
