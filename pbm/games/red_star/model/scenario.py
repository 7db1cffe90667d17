"""The Scenarios: what a scenario file says."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

Edge = Literal["north", "south", "east", "west"]
US, USSR = "us", "ussr"


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Zone(Frozen):
    """The hexes that meet every condition given."""

    says: str
    """The same in words, for messages: 'on the eastern edge'."""
    sectors: tuple[int, ...] = ()
    east_of: str = ""
    west_of: str = ""
    road: bool = False
    within: int = 0
    """Hexes from the edge, the named hexes (`near`) or the sectors (`beside`)."""
    edge: Edge | None = None
    near: tuple[str, ...] = ()
    beside: tuple[int, ...] = ()


class Force(Frozen):
    side: str
    units: dict[str, int]
    """How many of each counter or formation."""
    arrives: Literal["setup", "entry", "column", "drop", "air"] = "setup"
    """`entry` is by moving on in turn 1; `column` is a few at set-up and as many more each turn."""
    zone: str = ""
    """Where it is set up or enters. Left out, wherever any of the side's forces may."""
    turn: int = 1


class Level(Frozen):
    least: int
    winner: str | None = None
    degree: str = ""


class Victory(Frozen):
    measure: Literal["points", "across", "inside", "exited", "routes", "towns"]
    levels: tuple[Level, ...] = ()
    counter: str = ""
    """The only kind of unit that counts."""
    counts: Literal["companies", "units"] = "companies"
    """A battalion is three companies, and one unit."""
    undisrupted: bool = False
    zone: str = ""
    edges: dict[str, Edge] = {}
    between: tuple[Edge, ...] = ()
    towns: tuple[str, ...] = ()


class Scenario(Frozen):
    turns: int
    codes: dict[str, int]
    parts: dict[str, str]
    formations: dict[str, dict[str, int]]
    zones: dict[str, Zone]
    forces: tuple[Force, ...]
    victory: Victory
    dummies: dict[str, int]
    deploy: tuple[str, ...] = ()
    """The order of the set-up letters. Where nobody deploys, both write at once."""
    first: str = ""
    """Who moves first. Left out, a roll decides."""
    entrenched: tuple[str, ...] = ()
    """The sides that may begin so."""
    column: dict[str, int] = {}
    area: str = ""
    """The zone that is played in, if it is not the whole map."""
    approach: str = ""
    """A zone that a unit may be in until it enters the area."""
    air: Literal["never", "always", "called"] = "never"
    """When the US has air superiority."""
    observers: int = 0
    gunships: int = 0
    helicopters_from: Edge | None = None
    strikes: dict[str, int] = {}
    resupply: int = 0
    exit: Edge | None = None
