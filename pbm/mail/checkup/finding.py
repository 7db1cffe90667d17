"""One line of a check's report."""

from typing import Literal, NamedTuple


class Finding(NamedTuple):
    level: Literal["ok", "note", "mend"]
    """A note is advice: the office works without it."""
    text: str
