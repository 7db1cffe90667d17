"""What a letter may ask of the referee beside its orders, and who is to read each of its notes."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from zoneinfo import available_timezones

from pbm.engine.figures import listing
from pbm.engine.world import World
from pbm.errors import PbmError, did_you_mean
from pbm.letters.lines import Line, Word, words_in
from pbm.letters.vocabulary import NOTE

OPEN_TO_ALL = frozenset(("help", "status", "report", "key"))
"""They change nothing, and the answer goes to the registered address, so they need no key."""
ABOUT_THE_LETTER = frozenset(("check", "replace"))
"""Any referee meets these. The others need `pbm mail`."""

_NEVER_ALONE = ABOUT_THE_LETTER | {"note"}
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
            case ["help" | "status" | "replace" | "resign" | "draw"] | ["check", *_]:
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
    """That of a message whose first line is only a request, such as `help`."""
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
    return requests if is_request and not requests.asks.keys() & _NEVER_ALONE else None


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


EVERYONE, THE_REFEREE = "all", "referee"

_ADDRESSED = re.compile(r"(to\s+|for\s+)?(?:the\s+)?([^:]{1,60}?)\s*:\s*(.*)", re.IGNORECASE)
_AS_IF_ADDRESSED = re.compile(r"(to|for)\b(?! (be|think|my|now|once|what)\b)|[@(\[]", re.IGNORECASE)
_GREETED = re.compile(
    r"(?:(?:hi|hello|hey|dear|psst)\W+(?:the )?([\w-]+)|(?:the )?([\w-]+)\s*(?:[,:!]| - ))", re.I
)
_NOBODY_IN_PARTICULAR = frozenset(
    """again all also anyway both congratulations everyone friends gentlemen guys hello hi no oh ok
    oops ouch please ps so sorry thanks there well yes""".split()  # noqa: SIM905
)
_PRIVATE = re.compile(
    r"^(\S+ ){0,3}(alone|confidential|only|private|privately|secret)\b|only\)", re.I
)
_THE_REFEREE = frozenset((THE_REFEREE, "ref", "umpire", "gm"))
_NEVER_THE_OPPONENT = _THE_REFEREE | {"self", "myself", "me"}
_OPENING_WORDS = 4


def by_reader(notes: Sequence[Word], world: World, writer: str) -> dict[str, list[str]]:
    """`to SIDE:` holds until the next such line."""
    others = [side for side in world.sides if side != writer]
    readers = {EVERYONE: EVERYONE, "everyone": EVERYONE} | {
        name.casefold(): side for side in others for name in (side, world.names.get(side, side))
    }
    sorted_notes: dict[str, list[str]] = {}
    reader = EVERYONE
    for note in notes:
        text, found = note.text, _ADDRESSED.fullmatch(note.text)
        if found and found[2].casefold() in _THE_REFEREE:
            reader, text, is_in_doubt = THE_REFEREE, found[3], False
        elif found and found[2].casefold() in readers:
            reader, text = readers[found[2].casefold()] if others[1:] else EVERYONE, found[3]
            is_in_doubt = False
        elif reader == THE_REFEREE:
            is_in_doubt = False
        else:
            is_in_doubt = _seems_addressed(text, writer, to_several=bool(others[1:]))
        if is_in_doubt or (others[1:] and _turns_to_another(text, readers)):
            ways = listing(
                [f"`note to {side}: ...`" for side in (*others, EVERYONE, THE_REFEREE)], "or"
            )
            to_keep = "" if world.is_open else ", or start it with # to keep it to yourself"
            raise PbmError(
                f"line {note.line}: it is not clear whom this note is for, so nobody gets it; "
                f"write {ways}{to_keep}"
            )
        sorted_notes.setdefault(reader, []).append(text)
    return sorted_notes


def _seems_addressed(text: str, writer: str, *, to_several: bool) -> bool:
    opening = re.findall(r"[\w-]+", text.casefold())[:_OPENING_WORDS]
    is_directed, has_colon = _AS_IF_ADDRESSED.match(text), _ADDRESSED.fullmatch(text)
    if not to_several:
        named = [word for word in opening if word not in ("to", "for", "the")][:1]
        is_for_another = not _NEVER_THE_OPPONENT.isdisjoint(named) or named == [writer]
        has_strange_reader = opening[:1] == ["to"] and has_colon
        return bool(has_strange_reader or (is_for_another and (is_directed or has_colon)))
    greeted = _GREETED.match(text)
    is_to_someone = greeted and (greeted[1] or greeted[2]).casefold() not in _NOBODY_IN_PARTICULAR
    is_labelled = has_colon and not greeted and len(has_colon[2].split()) <= _OPENING_WORDS
    return bool(is_directed or is_to_someone or is_labelled or _PRIVATE.search(text))


def _turns_to_another(text: str, readers: Mapping[str, str]) -> bool:
    names = "|".join(map(re.escape, readers))
    return bool(re.search(rf"\b(to|for) (the )?({names}) ?:", text, re.IGNORECASE))
