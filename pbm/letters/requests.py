"""What a letter may ask of the referee, beside its orders."""

import re
from dataclasses import dataclass, field
from datetime import date
from zoneinfo import available_timezones

from pbm.errors import did_you_mean
from pbm.letters.lines import Line, Word, words_in
from pbm.letters.vocabulary import NOTE

OPEN_TO_ALL = frozenset(("help", "status", "report", "key"))
"""They change nothing, and the answer goes to the registered address, so they need no key."""
ABOUT_THE_LETTER = frozenset(("check", "replace"))
"""Any referee meets these. The others need `pbm mail`."""

_LONGEST_NOTE = 4000
_CHECK = re.compile(r"\bcheck\b(?! (out|in)\b)")
_WORDS_OF_A_REQUEST = 10
_FOR_THE_KEY = re.compile(r"((i )?(have )?(lost|forgot|send) )?(my )?key( please)?", re.IGNORECASE)


@dataclass
class Requests:
    asks: dict[str, int] = field(default_factory=dict)
    """The line of each, by its first word."""
    report: int | None = None
    notes: list[Word] = field(default_factory=list)
    away: date | None = None
    zone: str = ""
    address: str = ""

    def read(self, line: Line) -> bool:
        """Whether the line is a request. Raises ValueError if it is a faulty one."""
        match [word.folded for word in line]:
            case ["help" | "status" | "replace" | "resign"] | ["check", *_]:
                pass
            case ["note", _]:
                self._add_note(line[1])
            case ["report", *rest]:
                self.report = _report_number(rest)
            case ["away", *rest]:
                self._refuse_second("away")
                self.away = _last_day(rest)
            case ["timezone", *rest]:
                self._refuse_second("timezone")
                self.zone = _zone(rest)
            case ["address", *rest]:
                self._refuse_second("address")
                self.address = _address(rest)
            case _:
                return False
        self.asks.setdefault(line[0].folded, line[0].line)
        return True

    def _refuse_second(self, word: str) -> None:
        if word in self.asks:
            raise ValueError(f"this is a second `{word}` line; keep one")

    def _add_note(self, note: Word) -> None:
        before = sum(len(earlier.text) for earlier in self.notes)
        self.notes.append(note)
        if before <= _LONGEST_NOTE < before + len(note.text):
            raise ValueError(f"the {NOTE} is over {_LONGEST_NOTE} characters; shorten it")


def bare_request(text: str) -> Requests | None:
    """That of a message whose first line is only `help`, `status`, `report` or `key`."""
    first = next(
        (words for line in text.split("\n") if (words := words_in(line.rstrip("!? ")))), []
    )
    if _FOR_THE_KEY.fullmatch(" ".join(first)):
        return Requests({"key": 1})
    requests = Requests()
    try:
        is_request = bool(first) and requests.read([Word(word, 1) for word in first])
    except ValueError:
        return None
    return requests if is_request and requests.asks.keys() <= OPEN_TO_ALL else None


def asks_for_a_check(line: str) -> bool:
    """For a line outside the letter. Too many cost a day, and one too few costs the game."""
    words = re.findall(r"[^\W\d]+", line[:200].casefold())
    is_brief = len(words) <= _WORDS_OF_A_REQUEST or "check" in (*words[:2], *words[-1:])
    return is_brief and bool(_CHECK.search(" ".join(words)))


def _report_number(words: list[str]) -> int | None:
    if words and not re.fullmatch(r"[0-9]{1,9}", " ".join(words)):
        raise ValueError("write `report`, or `report` and a number")
    return int(words[0]) if words else None


def _last_day(words: list[str]) -> date:
    try:
        return date.fromisoformat(" ".join(words).removeprefix("until "))
    except ValueError:
        raise ValueError("write `away until YYYY-MM-DD`, with your last day away") from None


def _address(words: list[str]) -> str:
    if len(words) != 1:
        raise ValueError("write `address` and a second address to write from, or `address none`")
    return words[0].strip("<>")


def _zone(words: list[str]) -> str:
    zones, name = {zone.casefold(): zone for zone in available_timezones()}, "_".join(words)
    if name not in zones:
        hint = did_you_mean(name, zones.values()) or "; write one such as Europe/Berlin"
        raise ValueError(f"there is no time zone '{name}'{hint}")
    return zones[name]
