"""The rules, as a gamebox gives them. scenarios/classic/presets/template.toml explains each."""

from fractions import Fraction
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

Places = str
"""Hexes, blocks such as 0101..0305, and the names of towns, edges, features and `[places]`."""
Kind = Literal["replacements", "extra", "movement", "combat"]

_Count = Annotated[int, Field(ge=0, le=999)]
_Positive = Annotated[int, Field(ge=1, le=999)]
_Amount = Annotated[float, Field(ge=0, le=999)]
_Shift = Annotated[int, Field(ge=-20, le=20)]


def exact(value: float) -> Fraction:
    """0.33 is a third."""
    return Fraction(value).limit_denominator(12)


class _Table(BaseModel):
    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        alias_generator=lambda name: name.replace("_", "-"),
        coerce_numbers_to_str=True,
        use_attribute_docstrings=True,
        defer_build=True,
    )

    rule: str = Field(default="", max_length=40)
    """Its number in your rulebook, which faults then cite."""


class Phase(_Table):
    do: Kind
    """`extra` is a second movement phase."""
    types: tuple[str, ...] = ()
    """Only units of these types move."""
    along: str = ""
    """Units start on this kind of route and stay on it, at 1 a hex."""


class Ground(_Table):
    """A terrain, a feature of a hex, or a feature of a hexside."""

    cost: _Amount | Literal["barred"] | None = None
    """To enter a terrain: 1 unless given. A feature's is added."""
    multiplier: _Amount = 1
    """Of the defense. A hexside counts if all the adjacent attackers are across such hexsides."""
    shift: _Shift = 0
    """Columns to the left."""
    only_for: tuple[str, ...] = ()
    """The sides that it helps to defend."""
    blocks_sight: bool = False


class Hexside(Ground):
    route: _Amount | None = None
    """The most that a hex costs along it. It is the only way into or out of barred terrain."""
    crosses: tuple[str, ...] = ()
    """The features whose cost it cancels, and through which it lets zones."""
    blocks_zones: bool = False
    """No zone of control, and no attack but a bombardment, crosses it."""


class Movement(_Table):
    """It has only a rule number."""


class Zones(_Table):
    leaving: Literal["free", "not-into-another", "never"] = "free"
    """A unit always stops on entering one."""


class Stacking(_Table):
    limit: _Positive = 1
    """Units in a hex, once all have moved."""


class Combat(_Table):
    compulsory: bool = False
    """Every unit in contact attacks, and every enemy in contact is attacked."""
    several_hexes: bool = False
    """One attack may take on several hexes, if each attacker touches each."""
    stacks_fight_as_one: bool = False
    lower_odds: bool = False
    """The attacker may choose a lower column."""
    below_table: Literal["first-column", "no-effect"] = "first-column"
    terrain: Literal["cumulative", "best"] = "cumulative"
    bombard_from_zones: bool = False


class Table(_Table):
    columns: tuple[Annotated[str, Field(pattern=r"^[1-9]\d?[:-][1-9]\d?$")], ...] = Field(
        min_length=1
    )
    """The odds, rising."""
    die: tuple[str, ...] = Field(min_length=6, max_length=6)
    """For each face: a result for each column, with spaces between."""

    @property
    def least(self) -> list[Fraction]:
        return [Fraction(label.replace("-", ":").replace(":", "/")) for label in self.columns]


class Result(_Table):
    defender_loses: Literal["nothing", "step", "all"] = "nothing"
    attacker_loses: Literal["nothing", "step", "all", "as-much"] = "nothing"
    """`as-much` is at least the printed strength that the defender lost."""
    defender_retreats: Annotated[int, Field(ge=0, le=6)] = 0
    attacker_retreats: Annotated[int, Field(ge=0, le=6)] = 0


class Retreat(_Table):
    chosen_by: Literal["owner", "winner"] = "owner"
    when_full: Literal["further", "displace", "eliminated"] = "further"
    """If no hex at the end has room."""


class Advance(_Table):
    who: Literal["attacker", "winner", "nobody"] = "attacker"
    units: _Positive = 1
    per: Literal["hex", "battle"] = "hex"


class Condition(_Table):
    name: str
    turns: tuple[_Positive, ...]
    hexes: _Positive | None = None
    """The most that a unit moves, but for a phase `along` a route."""
    attack: _Amount = 1
    """What attack strengths are multiplied by."""
    no_combat: bool = False
    no_entering_zones: bool = False


class Arrivals(_Table):
    cost: _Amount = 1
    """Of the first hex."""
    column: bool = False
    """Each further unit by the same hex pays that cost once more."""
    may_wait: bool = True
    in_zones: bool = True


class Replacements(_Table):
    steps: _Count
    """In each turn, one to a unit. They are not saved."""
    from_turn: _Positive = 1
    at: Places = ""
    """Where a lost unit can always come back."""
    also_at: Places = ""
    """Where it can if its side holds the hex, and can trace from it."""
    trace_to: Places = ""


class Prize(_Table):
    at: Places
    points: _Count = 1
    """For each hex that a side holds at the end."""
    only_for: tuple[str, ...] = ()
    each_turn: bool = False
    trace_to: Places = ""


class Exit(_Table):
    side: str
    at: Places
    points: _Amount = 0
    """For each point of strength that leaves."""
    trace_to: Places = ""
    """They count only if, at the end, one of those hexes can trace to here."""


class Threshold(_Table):
    """It is reached, once and for all, when a side meets every figure that is given."""

    name: str
    side: str
    destroyed: _Count = 0
    """Points of the enemy's strength."""
    exited: _Count = 0
    """Units."""
    points: _Count = 0
    holds: Places = ""
    unless: str = ""
    """The name of one that must not have been reached first."""
    wins: bool = False
    shifts: dict[str, _Shift] = {}
    """Columns to the right, for each side's attacks from then on."""


class Victory(_Table):
    for_losses: dict[str, _Amount] = {}
    """A side's points for each point of strength that it destroys."""
    hexes: tuple[Prize, ...] = ()
    exits: tuple[Exit, ...] = ()
    thresholds: tuple[Threshold, ...] = ()
    tie: str = "draw"
    """Or the side that wins if the points are level."""


class Settings(_Table):
    model_config = ConfigDict(title="The rules of a classic game in pbm")

    turns: _Positive
    blue: str = ""
    """The side whose counters are drawn in blue. By default it is the second."""
    phases: dict[str, tuple[Phase, ...]]
    """For each side."""
    places: dict[str, Places] = {}
    """Your own names for sets of hexes."""
    holds: dict[str, Places] = {}
    """What each side holds at the start. A hex then goes to whoever entered it last."""
    terrain: dict[str, Ground]
    features: dict[str, Ground] = {}
    hexsides: dict[str, Hexside] = {}
    movement: Movement = Field(default_factory=Movement)
    zones: Zones = Field(default_factory=Zones)
    stacking: Stacking = Field(default_factory=Stacking)
    combat: Combat = Field(default_factory=Combat)
    table: Table
    results: dict[str, Result]
    retreat: Retreat = Field(default_factory=Retreat)
    advance: Advance = Field(default_factory=Advance)
    conditions: tuple[Condition, ...] = ()
    arrivals: Arrivals = Field(default_factory=Arrivals)
    replacements: dict[str, Replacements] = {}
    victory: Victory = Field(default_factory=Victory)
