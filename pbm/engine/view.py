"""What a game tells reports about its units and their doings. Made from one side's view."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Symbol = Literal[
    "infantry",
    "armor",
    "mechanized",
    "motorized",
    "mountain",
    "marine",
    "airborne",
    "airmobile",
    "recon",
    "armored-recon",
    "artillery",
    "antitank",
    "air-defense",
    "headquarters",
    "hovercraft",
    "missile",
    "space-marine",
    "ship",
    "carrier",
    "submarine",
    "merchant",
    "amphibious",
    "patrol-plane",
    "coastal-defense",
    "supply",
    "port",
    "fighter",
    "fighter-bomber",
    "bomber",
    "attack-helicopter",
    "helicopter",
    "dummy",
    "back",
    "other",
]
"""The pictures that a counter can bear. `back` is all that shows of an enemy's hidden counter."""


class Marker(NamedTuple):
    letters: str
    """One or two."""
    meaning: str
    """For the map's key."""


@dataclass(frozen=True)
class UnitView:
    id: str
    side: str
    nation: str
    kind: str
    """In the game's words: 'armor', 'corps HQ', 'fighter-bomber'."""
    hex: str | None
    """None for a unit that is off the map."""
    place: str
    """The hex, or the name of the box that holds the unit."""
    attack: int | None
    defense: int | None
    """None for a counter that the viewer sees only from the back."""
    strengths: str
    """As printed on the counter: '4-5-5'."""
    notes: tuple[str, ...] = ()
    model: str = ""
    """In a game of makes and models, what players call the counter: 'T-62'."""
    markers: tuple[Marker, ...] = ()
    symbol: Symbol = "other"
    force: Literal["red", "blue"] | None = None
    """The colour that players expect of its side. Without one, the first side is red."""
    is_aloft: bool = False
    """It is over its hex, and not in it."""
    is_reduced: bool = False
    is_concealed: bool = False
    """The viewer knows its face, but the enemy sees its back."""
    count: int = 0
    """For a force that splits and merges freely: how many it has. `3xID` names three of them."""
    label: str = ""
    """Such a force's id is its label, a hyphen and its place."""
    counter: str = ""
    """The row of the counters' chart, if the viewer may see that face. It picks a picture."""
    picture: str = ""
    """The id in a drawing of the owner's picture of it. Reports fill it in."""


@dataclass(frozen=True)
class Trace:
    """Something that happened, to be drawn on the map."""

    kind: Literal["move", "flight", "voyage", "retreat", "attack", "loss", "elimination"]
    side: str
    """Whose units did it, or suffered it."""
    hexes: tuple[str, ...]
    """A route, first hex first. An attack's ends at its target, and may be the target alone.

    A loss or an elimination has one hex, and stands for one unit.
    """
