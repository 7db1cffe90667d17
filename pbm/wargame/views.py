"""For a game's roster and traces: the pictures on its counters, and the arrows on its map."""

from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Literal, get_args

from pbm.engine.events import Event
from pbm.engine.view import Marker, Symbol, Trace

SYMBOLS: dict[str, Symbol] = {symbol: symbol for symbol in get_args(Symbol)}
"""For the kinds of unit that bear a symbol's own name. A game adds its other words."""

Ways = Mapping[str, Literal["retreat", "flight", "voyage"]]
"""How each way of moving is drawn, if not as a march."""


def markers_for(notes: Container[str], markers: Iterable[Marker]) -> tuple[Marker, ...]:
    """Those that mean one of a unit's notes."""
    return tuple(marker for marker in markers if marker.meaning in notes)


def route(moved: Event, side: str, ways: Ways) -> Trace:
    """From an event with a `start`, a `path` and a `how`."""
    facts = moved.facts
    return Trace(ways.get(facts["how"], "move"), side, (facts["start"], *facts["path"]))


def on_the_map(traces: Iterable[Trace], hexes: Container[str]) -> Iterator[Trace]:
    """The traces without their places off the map, less any of which nothing is left."""
    for trace in traces:
        if places := tuple(place for place in trace.hexes if place in hexes):
            yield replace(trace, hexes=places)


_KIN: dict[str, Symbol] = {
    **dict.fromkeys(("armour", "tank", "panzer"), "armor"),
    **dict.fromkeys(("cavalry", "horse"), "recon"),
    **dict.fromkeys(("guns", "battery"), "artillery"),
    **dict.fromkeys(("hq", "leader"), "headquarters"),
    **dict.fromkeys(("coastal", "garrison", "guard", "grenadiers", "militia"), "infantry"),
}


def symbol_for(kind: str) -> Symbol:
    """For a type that an owner has named."""
    return "other" if kind == "back" else SYMBOLS.get(kind) or _KIN.get(kind, "other")
