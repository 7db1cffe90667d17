"""The errors that a user can cause. Each message names the cause and, where it can, a way out."""

from collections.abc import Iterable


class PbmError(Exception):
    """Something was refused, and nothing was lost."""


class WrongCallError(PbmError):
    """The call itself is wrong: it names a scenario, side or folder that does not exist."""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """The tail of a message about a misspelt word: '; did you mean X?', or nothing."""
    from difflib import get_close_matches

    spelling = {name.casefold(): name for name in known}
    if len(word) > 3 * max(map(len, spelling), default=0):  # like none, and slow to compare
        return ""
    close = get_close_matches(word.casefold(), spelling, n=1, cutoff=0.6)
    return f"; did you mean {spelling[close[0]]}?" if close else ""
