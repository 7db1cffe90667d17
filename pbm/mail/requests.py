"""Sorts a mailed letter into its envelope, its requests to the referee, and its orders."""

import json
import re
from dataclasses import dataclass, field
from datetime import date
from zoneinfo import available_timezones

from pbm.errors import did_you_mean
from pbm.letters import json_form
from pbm.letters.lines import words_in

OPEN_TO_ALL = ("help", "status", "report")
"""They change nothing, and the answer goes to the registered address, so they need no key."""

_ENVELOPE = ("game", "side", "key", "letter")
_NOTE = re.compile(r"\s*note\b:?(.*)", re.IGNORECASE)
_LONGEST_NOTE = 4000


@dataclass
class Request:
    game: str = ""
    side: str = ""
    key: str = ""
    letter: str = ""
    """Its number."""
    text: str = ""
    """For the referee. The requests' lines are blank, so that the others keep their numbers."""
    orders: list[str] = field(default_factory=list)
    """The first word of each other line."""
    asks: set[str] = field(default_factory=set)
    """Any of help, status, report, check and resign."""
    report: int | None = None
    notes: list[str] = field(default_factory=list)
    away: date | None = None
    zone: str = ""
    faults: list[str] = field(default_factory=list)

    @property
    def needs_key(self) -> bool:
        acts = self.orders or self.notes or self.away or self.zone
        return bool(acts or self.asks.difference(OPEN_TO_ALL))

    @property
    def is_filing(self) -> bool:
        """Standing orders on their own, which answer no letter that is due."""
        return not self.letter and set(self.orders) == {"standing"}


def read_request(letter: str) -> Request:
    if json_form.is_json(letter):
        return _from_json(letter)
    request, kept = Request(), []
    for number, line in enumerate(letter.split("\n"), start=1):
        try:
            is_request = _take(request, line)
        except ValueError as error:
            request.faults.append(f"line {number}: {error}")
            is_request = True
        kept.append("" if is_request else line)
    request.text = "\n".join(kept)
    if "resign" in request.asks and request.orders:
        request.faults.append("`resign` stands beside orders; send one or the other")
    if sum(map(len, request.notes)) > _LONGEST_NOTE:
        request.faults.append(f"the note is over {_LONGEST_NOTE} characters; shorten it")
    return request


def bare_request(text: str) -> Request | None:
    """A message whose first line is only `help`, `status` or `report`."""
    first = next((line for line in text.split("\n") if words_in(line)), "")
    request = read_request(first.rstrip("!? "))
    return request if request.asks and not (request.needs_key or request.faults) else None


def _from_json(letter: str) -> Request:
    try:
        values = dict(json.loads(letter))
    except (RecursionError, TypeError, ValueError):
        values = {}
    game, side, key, number = (str(values.get(name, "")) for name in _ENVELOPE)
    return Request(game, side.casefold(), key.casefold(), number, letter, ["json"])


def _take(request: Request, line: str) -> bool:
    """Whether the line is a request. Raises ValueError if it is a faulty one."""
    if note := _NOTE.fullmatch(line):
        request.notes.append(note[1].strip())
        return True
    match [word.casefold() for word in words_in(line)]:
        case ["help" | "status" | "check" | "resign" as word]:
            request.asks.add(word)
        case ["report", *rest]:
            request.asks.add("report")
            request.report = _report_number(rest)
        case ["away", *rest]:
            request.away = _last_day(rest)
        case ["timezone", *rest]:
            request.zone = _zone(rest)
        case [word, *rest] if word in _ENVELOPE:
            setattr(request, word, getattr(request, word) or " ".join(rest))
            return False
        case [word, *_] if word not in ("end", "dice"):
            request.orders.append(word)
            return False
        case _:
            return False
    return True


def _report_number(words: list[str]) -> int | None:
    if words and not re.fullmatch(r"[0-9]{1,9}", " ".join(words)):
        raise ValueError("write `report`, or `report` and a number")
    return int(words[0]) if words else None


def _last_day(words: list[str]) -> date:
    try:
        return date.fromisoformat(" ".join(words).removeprefix("until "))
    except ValueError:
        raise ValueError("write `away until YYYY-MM-DD`, with your last day away") from None


def _zone(words: list[str]) -> str:
    zones, name = {zone.casefold(): zone for zone in available_timezones()}, "_".join(words)
    if name not in zones:
        hint = did_you_mean(name, zones.values()) or "; write one such as Europe/Berlin"
        raise ValueError(f"there is no time zone '{name}'{hint}")
    return zones[name]
