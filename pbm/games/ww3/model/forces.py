"""7.2 and 14.0 Forces, which split and merge freely, and so are named by what and where they are.

`SU-2325` is the Soviet mobile points in 2325, `3xSU-2325` is three of them, and `US-MS-2006` is the
US merchant ships in 2006. A name means the units that are there when its order is carried out.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass

from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError, allows
from pbm.engine.position import Unit
from pbm.games.ww3.model import counters
from pbm.games.ww3.model.board import DUE, LOST, POOL, STOCK, Board, Setting, label

ALL = "all"
"""Stands for every nation and type that suits the order."""

_NAME = re.compile(r"(?:([1-9]\d?)[x\N{MULTIPLICATION SIGN}*])?([a-z]+)(?:-([a-z]+))?-([\w./]+)")

Check = Callable[[Unit], None]
"""Raises IllegalOrderError for a unit that cannot take an order."""


@dataclass(frozen=True)
class Force:
    count: int
    """0 for as many as can take the order."""
    label: str
    place: str


def parse(name: str) -> Force:
    count, _, rest = name.partition("x") if name[0].isdigit() else ("0", "", name)
    what, _, place = rest.rpartition("-")
    return Force(int(count), what, place)


def spelling(setting: Setting, word: str) -> str | None:
    """A name as it is stored, if the word is one."""
    if not (found := _NAME.fullmatch(word.casefold())):
        return None
    count, nation, face, place = found.groups()
    is_all = nation == ALL and not face
    what = ALL if is_all else read_label(setting.scenario.nations, nation, face)
    if what and place not in setting.map.hexes and not place.isdecimal():
        place = setting.map.respelt(place) or place
    if what and (place in setting.map.hexes or place in (POOL, DUE, STOCK, LOST)):
        return f"{count}x{what}-{place}" if count else f"{what}-{place}"
    return None


def read_label(nations: Collection[str], nation: str, face: str | None) -> str | None:
    nation, face = nation.upper(), (face or counters.LAND).upper()
    if nation not in nations or face not in counters.TITLES:
        return None
    return nation if face == counters.LAND else f"{nation}-{face}"


def name_of(unit: Unit) -> str:
    return f"{label(unit)}-{unit.place}"


def grouped(units: Iterable[Unit]) -> dict[str, list[Unit]]:
    groups: dict[str, list[Unit]] = {}
    for unit in units:
        groups.setdefault(name_of(unit), []).append(unit)
    return dict(sorted(groups.items()))


def names(units: Iterable[Unit]) -> tuple[str, ...]:
    """Names that mean just so many units as these."""
    return tuple(f"{n}x{name}" for name, n in sorted(Counter(map(name_of, units)).items()))


def by_place(units: Iterable[Unit]) -> dict[str, list[Unit]]:
    places: dict[str, list[Unit]] = {}
    for unit in units:
        places.setdefault(unit.place, []).append(unit)
    return dict(sorted(places.items()))


def only(rule: str, what: str, *allowed: str) -> Check:
    def check(unit: Unit) -> None:
        if counters.kind(unit) not in allowed:
            raise IllegalOrderError(rule, f"{name_of(unit)} is not {what}", "leave it out")

    return check


def pick(
    board: Board, side: str, written: Sequence[str], check: Check, usual: Sequence[str] = ()
) -> list[Unit]:
    """The units that some names mean. `usual` are the kinds that `all` takes, if not every one.

    Once a letter has been accepted, losses may leave fewer than it names, and those will do.
    """
    picked: list[Unit] = []
    refusals = []
    for name in written:
        force = parse(name)
        here = board.at(force.place, side, *(usual if force.label == ALL else ()))
        try:
            picked += _take(board, name, [unit for unit in here if unit not in picked], check)
        except IllegalOrderError as error:
            refusals.append(error)
    if refusals and (board.strict or not picked):
        raise refusals[0]
    return picked


def pick_among(
    board: Board, written: Sequence[str], units: Sequence[Unit], rule: str
) -> list[Unit]:
    def check(unit: Unit) -> None:
        if unit not in units:
            way_out = f"choose among {listing(names(units))}"
            raise IllegalOrderError(rule, f"{name_of(unit)} has no part in this", way_out)

    return pick(board, units[0].side, written, check)


def _take(board: Board, name: str, here: Sequence[Unit], check: Check) -> list[Unit]:
    force = parse(name)
    if not (meant := [unit for unit in here if force.label in (ALL, label(unit))]):
        way_out = f"there you have {listing(names(here))}" if here else "see your roster"
        raise IllegalOrderError("", f"you have no {name} at this point", way_out)
    able = [unit for unit in meant if allows(check, unit)]
    if not able or (board.strict and len(able) < force.count <= len(meant)):
        check(next(unit for unit in meant if unit not in able))
    if board.strict and force.count > len(able):
        message = f"{name} is more than the {len(able)} that can take this order"
        raise IllegalOrderError("", message, f"write {listing(names(able))}")
    return able[: force.count or None]
