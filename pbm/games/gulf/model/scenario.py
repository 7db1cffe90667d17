"""What a scenario file says. The rules that name places in Europe are all driven from here."""

from functools import cached_property
from typing import Literal

from pydantic import BaseModel, ConfigDict

PACT, NATO, NEUTRAL = "pact", "nato", "neutral"
SOVIET, US = "SU", "US"

Line = Literal["side", "home-cities", "major-cities", "home-only", "west-edge", "never"]


def foe(side: str) -> str:
    return NATO if side == PACT else PACT


class _Data(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Chit(_Data):
    """A neutral's reaction."""

    does: Literal["nothing", "joins", "expedition", "hosts-us", "allows-passage"]
    turn: int = 1
    """The war turn on which it joins, or sends its force."""
    side: str = NATO


class Nation(_Data):
    name: str
    country: str = ""
    """Factions have one too, without being its government."""
    side: str = NEUTRAL
    is_faction: bool = False
    is_dormant: bool = False
    """Its side does not control its units until a card or the war says so."""
    is_limited: bool = False
    is_invadable: bool = False
    needs_intervention: bool = False
    is_inactive_ally: bool = False
    """It counts as neutral until the war, or until the turn after NATO mobilizes."""
    commits_by: int | None = None
    """The last war turn on which it can commit to a side. Its chit is turned up then."""
    kurdish_dismay: int = 0
    """What NATO's Kurdistan card takes from both of its critical loss levels."""
    stays_home: bool = False
    surrenders: bool = False
    traces: Line = "side"
    """Where it traces communications to. All but `home-only` may use their side's sources too."""
    rivals: tuple[str, ...] = ()
    chits: tuple[Chit, ...] = ()
    chit_seen_by: str = ""
    """The side that may look at its chit from the start."""


class Theater(_Data):
    feature: str
    """Of its hexes."""
    is_mild: bool = False
    """Its poor weather is never worse than overcast."""


class Zone(_Data):
    """A naval zone that one side can use."""

    side: str
    feature: str
    group: str
    needs: tuple[str, ...] = ()
    """Towns that the side must control, for the zone to be open to it."""
    denied_by: tuple[str, ...] = ()
    """Towns that close it if the enemy controls them all."""
    is_source: bool = True


class Edge(_Data):
    """Hexes to which a side traces communications."""

    side: str
    feature: str
    countries: tuple[str, ...]


class Gate(_Data):
    """How reinforcements come."""

    appear: Literal["", "cities", "ports"] = ""
    edge: str = ""
    """The feature of the hexes by which they march on."""
    countries: tuple[str, ...] = ()
    by_air: bool = False
    by_sea: str = ""
    """The group of naval zones."""


class Partisans(_Data):
    against: str
    countries: tuple[str, ...]
    terrain: tuple[str, ...] = ()
    """Where they cut communications. With none, anywhere but clear."""
    after: str = ""
    """The nation whose entry into the war rouses them, a turn later."""


class Prelude(_Data):
    """For a scenario that starts at war: what diplomacy has brought about."""

    turn: int
    committed: dict[str, str]
    joined: dict[str, str]
    clocks: dict[str, int]
    invader: str
    places: dict[str, str]
    """Units that are not where the charts start them."""
    absent: tuple[str, ...] = ()
    """Nations that are left out."""


class Scenario(_Data):
    war_turns: int
    last_turn_of_peace: int
    homes: dict[str, str]
    """The town toward which each side's doctrine falls back."""
    lift: dict[str, int]
    nations: dict[str, Nation]
    theaters: dict[str, Theater]
    """In order, so that each is adjacent to the next."""
    areas: dict[str, tuple[str, ...]] = {}
    """The theaters of each Theater of Operations."""
    zones: tuple[Zone, ...] = ()
    edges: tuple[Edge, ...] = ()
    gates: dict[str, Gate] = {}
    partisans: tuple[Partisans, ...] = ()
    havens: tuple[str, ...] = ()
    """Towns whose garrison is never isolated while it stays, as in West Berlin."""
    off_map_net: tuple[str, ...] = ()
    """The countries at whose edges the Pact's transport net begins."""
    pact_homelands: tuple[str, ...] = ()
    """The countries that NATO's zones and strikes do not reach as the war opens."""
    strategic_strikes: int = 0
    """Cities that each side devastates in a turn, at conflict level 5."""
    levels: str = "victory"
    """The column of the Victory Chart."""
    prelude: Prelude | None = None

    @cached_property
    def government(self) -> dict[str, str]:
        """The nation whose side is each country's."""
        return {
            n.country: code for code, n in self.nations.items() if n.country and not n.is_faction
        }
