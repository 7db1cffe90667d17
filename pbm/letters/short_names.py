"""What a word such as `I11`, `641`, `Seoul` or `I1..I3` can stand for.

It knows only the writer's own view, and not even where a unit is, so it has no secret to give away.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from pbm.engine.figures import listing, some_of
from pbm.engine.game import Game
from pbm.engine.position import Position
from pbm.letters.vocabulary import JOINING_WORDS, SMALL_WORDS

LONGEST_RANGE = 50
LONGEST_NAME = 5
"""In words."""

_RANGE = re.compile(r"([^.]+)\.{2,4}([^.]+)")
_IN_A_SERIES = re.compile(r"(.*-)?([a-z]*)([0-9]{1,3})([a-z]*)")
_FORCE = re.compile(r"(?:([0-9]{1,2}) ?[x*\N{MULTIPLICATION SIGN}]? ?)?([a-z]\S*-\S+)")
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_STROKES = str.maketrans("øłđ\N{LATIN SMALL LETTER DOTLESS I}", "oldi")
_WHOLE_NAMES = "name the units one by one"


class Meaning(NamedTuple):
    """The full words for something short. With a `doubt` they are only a stand-in."""

    full: tuple[str, ...]
    doubt: str = ""
    way_out: str = ""


def _one_of(text: str, choices: Sequence[str]) -> Meaning | None:
    if len(choices) < 2:
        return Meaning(tuple(choices)) if choices else None
    return Meaning((choices[0],), f"'{text}' may be {some_of(choices)}", "write the one you mean")


def _bare(name: str) -> str:
    """Without case, accents, blanks or hyphens."""
    letters = unicodedata.normalize("NFKD", name.casefold().translate(_STROKES))
    return "".join(filter(str.isalnum, letters))


def _short(name: str) -> str:
    return name.partition("-")[2].casefold()


class ShortNames:
    """Its tables are made on demand, since most letters need none."""

    def __init__(self, game: Game[Any], view: Position, side: str) -> None:
        self._game, self._view, self._side = game, view, side
        self._map = game.world.map

    @cached_property
    def towns(self) -> list[str]:
        return sorted({hex_.name for hex_ in self._map.hexes.values() if hex_.name})

    @cached_property
    def _hexes_by_town(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for number, hex_ in self._map.hexes.items():
            if name := hex_.name.casefold():
                for spelling in {_bare(name), _bare(name.translate(_UMLAUTS))} - {""}:
                    found[spelling].append(number)
        return dict(found)

    @cached_property
    def _ids(self) -> dict[str, str]:
        """Empty for a game that names forces, and not counters."""
        names = self._game.unit_names(self._view)
        return {name.casefold(): name for name in names if name in self._view.units}

    @cached_property
    def _ids_by_short(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for name in self._ids.values():
            found[_short(name)].append(name)
        return dict(found)

    @cached_property
    def _labels(self) -> dict[str, bool]:
        """Each kind of force, such as `SU-SSN`, and whether the writer has any."""
        found: dict[str, bool] = defaultdict(bool)
        for unit in () if self._ids else self._game.describe(self._game.play(self._view.copy())):
            found[unit.id.rpartition("-")[0]] |= unit.side == self._side
        return dict(found)

    def hex(self, text: str) -> Meaning | None:
        return _one_of(text, self._hexes(text))

    def _hexes(self, text: str) -> list[str]:
        if " " not in text and (numbers := self._map.meant_by(text)):
            return numbers
        # Dots would make a town of a range, as `H..4`.
        return [] if ".." in text else self._hexes_by_town.get(_bare(text), [])

    def unit(self, text: str, *, of_any_side: bool) -> Meaning | None:
        """`of_any_side` is for a place in an order where an enemy's unit could be named."""
        if not self._ids:
            return self._force(text, of_any_side)
        named = self._called(text.casefold())
        own = [name for name in named if self._is_own(name)]
        if of_any_side and own != named:
            return _in_full(text, named)
        return _one_of(text, own)

    def _called(self, short: str) -> list[str]:
        """A number is a count or a hex, unless it has three figures."""
        is_number = short.isdecimal() and len(short) != 3
        if not short or is_number or short in (*SMALL_WORDS, *JOINING_WORDS):
            return []
        return self._ids_by_short.get(short, [])

    def _is_own(self, name: str) -> bool:
        return self._view.units[name].side == self._side

    def _force(self, text: str, of_any_side: bool) -> Meaning | None:
        """`2xSSN-641`, or `SU-Hamburg`. A force may be yet to come, so all its nations count."""
        if not (found := _FORCE.fullmatch(text.casefold())):
            return None
        count, parts = f"{found[1]}x" if found[1] else "", found[2].split("-")
        for cut in (1, 2):
            what, where = "-".join(parts[:cut]), "-".join(parts[cut:])
            places = self._hexes(where) or [where]
            if names := list(self._forces(count, [what], places)):
                return _one_of(text, names)
            labels = [label for label in self._labels if _short(label) == what]
            own = [label for label in labels if self._labels[label]]
            if names := list(self._forces(count, labels if of_any_side else own, places)):
                return _in_full(text, names) if of_any_side and not own else _one_of(text, names)
        return None

    def _forces(self, count: str, labels: list[str], places: list[str]) -> Iterator[str]:
        names = (f"{count}{label}-{place}" for label in labels for place in places)
        return filter(None, map(self._game.spelling, names))

    def range(self, text: str, *, of_any_side: bool) -> Meaning | None:
        if not (ends := _RANGE.fullmatch(text.casefold())):
            return None
        if not (self._ids and (series := _series(ends[1], ends[2]))):
            return _no_range(text, "is not a range of units that differ only in their number")
        nation, shorts = series
        if len(shorts) > LONGEST_RANGE:
            return _no_range(text, f"runs over more than {LONGEST_RANGE} units")
        if not nation:
            first = self.unit(shorts[0], of_any_side=of_any_side)
            if first is None or first.doubt:
                return first or _no_range(text, "does not start with a unit of yours")
            nation = first.full[0].partition("-")[0].casefold() + "-"
        return self._members(text, [nation + short for short in shorts], of_any_side)

    def _members(self, text: str, names: list[str], of_any_side: bool) -> Meaning:
        if missing := [name.upper() for name in names if name not in self._ids]:
            return _no_range(text, f"takes in {missing[0]}, and there is no such unit")
        units = tuple(self._ids[name] for name in names)
        if not of_any_side and (foreign := [name for name in units if not self._is_own(name)]):
            return _no_range(text, f"takes in {foreign[0]}, which is not yours")
        return Meaning(units)


def _in_full(text: str, choices: Sequence[str]) -> Meaning:
    doubt = f"'{text}' may be another side's unit here"
    return Meaning((choices[0],), doubt, f"write it in full: {listing(choices[:12], 'or')}")


def _no_range(text: str, why: str) -> Meaning:
    return Meaning((text,), f"'{text}' {why}", _WHOLE_NAMES)


def _series(first: str, last: str) -> tuple[str, list[str]] | None:
    """The nation, if either end gives it, and the short names from one end to the other."""
    if not ((start := _IN_A_SERIES.fullmatch(first)) and (stop := _IN_A_SERIES.fullmatch(last))):
        return None
    nations = {start[1], stop[1]} - {None}
    if len(nations) > 1 or not (last.isdecimal() or start.group(2, 4) == stop.group(2, 4)):
        return None
    # `US-111..3` does not count down to 3.
    if last.isdecimal() and len(last) < len(start[3]):
        return None
    low, high = int(start[3]), int(stop[3])
    step, width = 1 if low <= high else -1, min(len(start[3]), len(stop[3]))
    shorts = [f"{start[2]}{n:0{width}}{start[4]}" for n in range(low, high + step, step)]
    return next(iter(nations), ""), shorts
