"""The Third World War: Persian Gulf. The rulebook's text has no numbers, so rules go by heading."""
