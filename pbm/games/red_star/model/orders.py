"""The orders of Red Star/White Star, and the plans that an accepted letter leaves to be played."""

from fractions import Fraction
from functools import cache
from typing import Annotated, Any, Literal

from pydantic import Field

from pbm.engine.orders import Order, Standing
from pbm.engine.syntax import Hex, Hexes, Number, Slot, UnitName, Units, spellings
from pbm.games.red_star.model.charts import ODDS, ratio
from pbm.games.red_star.model.scenario import Frozen

Odds = Annotated[str, Slot("word", words=ODDS)]
TARGETS = ("any", "assault", "infantry", "tanks", "hard", "soft")


class Place(Order):
    """Set units up in a hex. To set a two-point unit up broken down, name its parts."""

    order: Literal["place"] = "place"
    syntax = "place <units> <hex>"
    example = "place US-110 US-211 1544"
    rule = "Deployment"
    commits_units = True
    units: Units
    hex: Hex


class Entrench(Order):
    """At set-up, where the scenario allows it, the units begin entrenched. Later, infantry that
    does not move entrenches on a roll of 1. Without names it means every unit that may."""

    order: Literal["entrench"] = "entrench"
    syntax = "entrench [<units>]"
    example = "entrench US-211"
    rule = "Entrenchment C"
    commits_units = True
    units: Units = ()


class Unentrench(Order):
    """Leave an entrenchment. The units stay where they are, and can move next turn."""

    order: Literal["unentrench"] = "unentrench"
    syntax = "unentrench <units>"
    example = "unentrench US-211"
    rule = "Entrenchment E"
    commits_units = True
    units: Units


class Nuke(Order):
    """Fire a 1-kiloton shell or a 10-kiloton warhead at a hex."""

    order: Literal["nuke"] = "nuke"
    syntax = "nuke <hex> with <weapon>"
    example = "nuke 1544 with 1kt"
    rule = "Nuclear B"
    hex: Hex
    weapon: Annotated[str, Slot("word", words=("1kt", "10kt"))]


class Support(Order):
    """Call for air superiority, for this turn and the next. It can be done once."""

    order: Literal["support"] = "support"
    syntax = example = "support"
    rule = "Scenario Eight"


class Resupply(Order):
    """Choose the empty OTOWs that are resupplied. Without it, those with the lowest codes are."""

    order: Literal["resupply"] = "resupply"
    syntax = "resupply <units>"
    example = "resupply US-321 US-325"
    rule = "Scenario Six"
    units: Units


class Drop(Order):
    """Land a waiting airmobile unit in open ground, not beside the enemy. It may still move."""

    order: Literal["drop"] = "drop"
    syntax = "drop <unit> [to] <hex>"
    example = "drop US-262 1230"
    rule = "Airmobile"
    unit: UnitName
    hex: Hex


class Fly(Order):
    """Fly helicopters up to six hexes, before any fire."""

    order: Literal["fly"] = "fly"
    syntax = "fly <units> [to] <path>"
    example = "fly US-601 to 1436"
    rule = "Helicopters C"
    units: Units
    path: Hexes


class Observe(Order):
    """Have observation helicopters spend 30 movement points on spotting, after any `fly`."""

    order: Literal["observe"] = "observe"
    syntax = "observe <units>"
    example = "observe US-641"
    rule = "Observation"
    units: Units


class Relocate(Order):
    """Fly helicopters that have not fired on the rest of their allowance, after all fire."""

    order: Literal["relocate"] = "relocate"
    syntax = "relocate <units> [to] <path>"
    example = "relocate US-641 to 1544"
    rule = "Helicopters C"
    units: Units
    path: Hexes


class Triple(Order):
    """These attackers triple their strength, and then leave the game. No AP unit or helicopter
    may."""

    order: Literal["triple"] = "triple"
    syntax = "triple <units>"
    example = "triple US-031"
    rule = "Weapons G"
    units: Units


class Fire(Order):
    """One attack by LG, MX and AP units, on the units named or on all in a hex. In woods or a town
    it must be on all."""

    order: Literal["fire"] = "fire"
    syntax = "fire [at] [<hex>] [<targets>] with <units>"
    example = "fire SU-111 with US-110 US-301"
    rule = "Combat F"
    commits_units = True
    hex: Hex = ""
    targets: Units = ()
    units: Units
    clauses: tuple[Triple, ...] = ()


class Bombard(Order):
    """An attack by HE units and air strikes, after all `fire`. It strikes each unit in the hex, or
    their `combined` defense. Name a unit to strike the hex that it is in by then."""

    order: Literal["bombard"] = "bombard"
    syntax = "bombard [<hex>] [<target>] [with <units>] [strikes <strikes>] [<how>]"
    example = "bombard 1529 with US-031 US-011"
    rule = "Combat R"
    commits_units = True
    hex: Hex = ""
    target: UnitName = ""
    units: Units = ()
    strikes: Number = 0
    how: Annotated[str, Slot("word", words=("combined",))] = ""
    clauses: tuple[Triple, ...] = ()


class Retreat(Order):
    """Under a move: if fire drives the unit back, it takes the legal hex nearest this one. As an
    answer, it names the hex itself."""

    order: Literal["retreat"] = "retreat"
    syntax = "retreat [to] <hex>"
    example = "retreat to 1544"
    rule = "Results"
    hex: Hex


class If(Order):
    """What to do if the way is `blocked` (else the unit stops), if it is fired on and `missed`, or
    on `sighting` a hidden unit (else it goes on). It goes as far as it can toward the new hex."""

    order: Literal["if"] = "if"
    syntax = "if <case> [stop] [to <hex>]"
    example = "if blocked to 1543"
    rule = "Zones B"
    case: Annotated[str, Slot("word", words=("blocked", "missed", "sighting"))]
    hex: Hex = ""

    def text(self) -> str:
        return f"if {self.case} to {self.hex}" if self.hex else f"if {self.case} stop"


class Brush(Order):
    """Where crippled enemy units on the path are pushed: the first hex that will do."""

    order: Literal["brush"] = "brush"
    syntax = "brush [to] <hexes>"
    example = "brush to 1630"
    rule = "Results"
    hexes: Hexes


class Move(Order):
    """Move units, one after the other. Between hexes that do not touch, they take the cheapest
    path. A waiting unit enters the map at the first hex."""

    order: Literal["move"] = "move"
    syntax = "move <units> [to] <path>"
    example = "move US-111 US-112 to 1538"
    rule = "Movement C"
    commits_units = True
    units: Units
    path: Hexes
    clauses: tuple[If | Retreat | Brush, ...] = ()

    @classmethod
    @cache
    def spellings(cls) -> list[tuple[str, ...]]:
        """The scenarios say that units enter, so a player may say so too."""
        others = ("enter <units> [at] <path>", "enter <units> to <path>")
        return [spelling for syntax in (cls.syntax, *others) for spelling in spellings(syntax)]

    @classmethod
    @cache
    def keywords(cls) -> list[str]:
        return [*super().keywords(), "at"]


class Assault(Order):
    """Move units into an enemy's hex, infantry first, to close assault it."""

    order: Literal["assault"] = "assault"
    syntax = "assault <hex> with <units> [via <path>]"
    example = "assault 1635 with US-211 US-111 via 1636"
    rule = "Combat S"
    commits_units = True
    hex: Hex
    units: Units
    path: Hexes = ()
    clauses: tuple[If | Retreat | Brush | Triple, ...] = ()


class Exit(Order):
    """Move units off the eastern edge, which costs one movement point."""

    order: Literal["exit"] = "exit"
    syntax = "exit <units> [via <path>]"
    example = "exit SU-111 via 1648"
    rule = "Scenario Six"
    commits_units = True
    units: Units
    path: Hexes = ()
    clauses: tuple[If | Retreat | Brush, ...] = ()


class Split(Order):
    """Break two-point units down into their three parts. Straight after its own move, a unit's
    parts may go on with the points that are left."""

    order: Literal["split"] = "split"
    syntax = "split <units>"
    example = "split US-110"
    rule = "Stacking C"
    units: Units


class Combine(Order):
    """Make three like units in one hex into a two-point unit. If any has moved, it cannot."""

    order: Literal["combine"] = "combine"
    syntax = "combine <units>"
    example = "combine US-111 US-112 US-113"
    rule = "Stacking D"
    units: Units


class Lose(Order):
    """The units to give up first, if a hex that HE fire overstacked is still so after moving."""

    order: Literal["lose"] = "lose"
    syntax = "lose <units>"
    example = "lose US-213 US-212"
    rule = "Combat R"
    units: Units


class StandingFire(Standing):
    """Fire at a unit that leaves your zone of control, if it is `any`, one making an `assault`,
    `infantry`, `tanks`, `hard` or `soft`, and the odds are at least as given. The strongest fire
    first, and no more of them than reach the second odds. Of several such orders, the first that
    fits is used. `standing no fire` overrides those filed before it. Up to so many `strikes` join
    the HE units against each target. With `triple`, as few units triple, and leave the game, as
    give the first odds."""

    order: Literal["standing-fire"] = "standing-fire"
    syntax = (
        "standing fire [at] <target> [with <units>] [odds <least>] [to <most>]"
        " [strikes <strikes>] [<how>]"
    )
    example = "standing fire at infantry with US-301 US-302 odds 6-1 to 9-1"
    rule = "Zones E"
    target: Annotated[str, Slot("word", words=TARGETS)]
    units: Units = ()
    least: Odds = ""
    most: Odds = ""
    strikes: Number = 0
    how: Annotated[str, Slot("word", words=("triple",))] = ""

    def to_json(self) -> dict[str, Any]:
        """An order that uses neither is stored as revision 1 stored it."""
        unused = {name for name in ("strikes", "how") if not getattr(self, name)}
        return self.model_dump(mode="json", exclude=unused)

    @property
    def odds(self) -> tuple[Fraction, Fraction]:
        return ratio(self.least or ODDS[0]), ratio(self.most or ODDS[-1])

    def topic(self) -> str:
        return "-".join(("fire", self.target, *self.units[:1])).casefold()


class StandingRetreat(Standing):
    """Of the legal hexes of retreat, take the one nearest a hex; or, if none is named, the best
    cover. An order that names units comes before one that does not."""

    order: Literal["standing-retreat"] = "standing-retreat"
    syntax = "standing retreat [<units>] [to <hex>]"
    example = "standing retreat to 1544"
    rule = "Results"
    units: Units = ()
    hex: Hex = ""

    def topic(self) -> str:
        return "-".join(("retreat", *self.units[:1])).casefold()


class StandingFlak(Standing):
    """When Soviet units fire at helicopters and drops: `always`, as they do without this order;
    `unseen`, which spares observers, since they spot whoever fires; or `never`. With names, only
    those units fire; or for `never`, only they do not."""

    order: Literal["standing-flak"] = "standing-flak"
    syntax = "standing flak <when> [with <units>]"
    example = "standing flak unseen"
    rule = "Helicopters D"
    when: Annotated[str, Slot("word", words=("always", "unseen", "never"))]
    units: Units = ()


ORDERS: tuple[type[Order], ...] = (
    *(Place, Entrench, Unentrench, Nuke, Support, Resupply, Drop, Fly, Observe, Relocate),
    *(Fire, Bombard, Move, Assault, Exit, Split, Combine, Lose, Retreat),
    *(StandingFire, StandingRetreat, StandingFlak),
)


Segment = Literal["fire", "bombard"]


class _Plan(Frozen):
    """Waits among its writer's secrets, so its fields are stored. It names his units by code."""


class Flight(_Plan):
    do: Literal["fly", "drop", "observe"]
    unit: str
    path: tuple[str, ...] = ()


class Attack(_Plan):
    hex: str
    targets: tuple[str, ...] = ()
    """For HE: the unit, if any, whose hex is meant."""
    units: tuple[str, ...] = ()
    tripled: tuple[str, ...] = ()
    strikes: int = 0
    combined: bool = False
    at_mover: bool = False


class Leg(_Plan):
    """One unit's move or what is left of it, or something else that is done in the phase."""

    do: Literal["move", "assault", "split", "combine", "entrench", "unentrench", "conform"]
    units: tuple[str, ...]
    path: tuple[str, ...] = ()
    cases: dict[str, str] = Field(default={})
    """The hex to make for in each case that the letter foresaw; empty, to stop."""
    retreat: str = ""
    brush: tuple[str, ...] = ()
    tripled: bool = False
    onward: bool = False
    """For a split: the parts may go on with their unit's move."""
    stage: Literal["", "announced", "cleared"] = ""
    """In leaving a zone of control: before the enemy's chance to fire, and after it."""
