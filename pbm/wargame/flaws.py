"""What games look for in an owner's gamebox: strange terrain, lost hexes, doubles and dead ends."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterable, Iterator

from pbm.engine.figures import some_of
from pbm.engine.grid.hexmap import HexMap
from pbm.engine.grid.paths import Links, spread
from pbm.engine.world import Flaw
from pbm.errors import did_you_mean

_MOST_LISTED = 5


def unknown_terrain(hexmap: HexMap, known: Collection[str]) -> Iterator[Flaw]:
    strange = defaultdict(list)
    for number, place in hexmap.hexes.items():
        if place.terrain not in known:
            strange[place.terrain].append(number)
    for word, numbers in strange.items():
        hint = did_you_mean(word, known) or f"; use {some_of(known)}"
        is_many = len(numbers) > _MOST_LISTED
        for number in numbers[:1] if is_many else numbers:
            what = (
                f"{number} and {len(numbers) - 1:,} other hexes are" if is_many else f"{number} is"
            )
            yield Flaw(f"{what} '{word}', which is no terrain of these rules{hint}", hex=number)


def off_the_map(hexmap: HexMap, named: Iterable[str], boxes: Container[str] = ()) -> Iterator[Flaw]:
    for word in dict.fromkeys(named):
        if word and word not in boxes and hexmap.aliases.get(word, word) not in hexmap.hexes:
            meant = hexmap.meant_by(word)
            hint = f"write {meant[0]}" if meant else "name one that is, or add it to hexes.csv"
            yield Flaw(f"hex {word} is not on the map; {hint}", word=word)


def unknown_towns(hexmap: HexMap, named: Iterable[str]) -> Iterator[Flaw]:
    towns = {place.name for place in hexmap.hexes.values()}
    for name in (name for name in dict.fromkeys(named) if name and name not in towns):
        hint = did_you_mean(name, towns - {""}) or "; give a hex that name in hexes.csv"
        yield Flaw(f"the map has no town {name}{hint}", word=name)


def unknown_counters(named: Iterable[str], known: Collection[str]) -> Iterator[Flaw]:
    for name in (name for name in dict.fromkeys(named) if name not in known):
        hint = did_you_mean(name, known) or "; add its row there"
        yield Flaw(f"the chart of counters has no '{name}'{hint}", word=name)


def listed_twice(names: Iterable[str]) -> Iterator[Flaw]:
    for name in (name for name, count in Counter(names).items() if count > 1):
        yield Flaw(f"the unit {name} is listed twice; keep one, or rename the other", word=name)


def named_like_hexes(hexmap: HexMap, names: Iterable[str], chart: str = "") -> Iterator[Flaw]:
    for name in (name for name in names if hexmap.meant_by(name)):
        message = (
            f"the unit {name} could be taken for a hex; put its side in front, as in US-{name}"
        )
        yield Flaw(message, row=(chart, name)) if chart else Flaw(message, word=name)


def out_of_reach(goals: Iterable[str], starts: Iterable[str], links: Links) -> Iterator[Flaw]:
    reached = spread([hex_ for hex_ in starts if hex_ in links], links.__getitem__)
    for goal in (goal for goal in goals if goal in links and goal not in reached):
        message = f"the objective {goal} cannot be reached; open a way to it, or move it"
        yield Flaw(message, hex=goal)


def unwritable(names: Iterable[str], chart: str) -> Iterator[Flaw]:
    seen = set[str]()
    for name in names:
        if not re.fullmatch(r"(?=.*[-\d])[^\W_][\w/-]{0,39}", name) or name.casefold() in seen:
            message = f"a letter could not name '{name}'; use one word with a hyphen, as in US-1A"
            yield Flaw(message, row=(chart, name))
        seen.add(name.casefold())
