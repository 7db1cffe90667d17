"""The orders of The Third World War: Persian Gulf."""

from typing import Annotated, Any, Literal

from pbm.engine.orders import Order, Standing
from pbm.engine.syntax import Hex, Hexes, Number, Place, Slot, UnitName, Units, Word

ROLLS = ("combat", "air", "defense", "strike", "maintenance", "weather", "escalation", "other")
THREATS = ("deep", "strikes", "transport", "battles")


class PlayCard(Order):
    """Play a diplomacy card for its effect, by its number."""

    order: Literal["play"] = "play"
    syntax, example, rule = "play <card>", "play 4", "Diplomacy Phase"

    card: Number


class Discard(Order):
    """Play a card face down, to no effect."""

    order: Literal["discard"] = "discard"
    syntax, example, rule = "discard <card>", "discard 8", "Diplomacy Phase"

    card: Number


class Operate(Order):
    """In a quiet turn before the war, ask for your other letters all the same."""

    order: Literal["operate"] = "operate"
    syntax, example, rule = "operate", "operate", "Pre-war Turns"


class Invade(Order):
    """As the Pact in a war turn, invade a neutral, named by its code; or seek Arctic passage."""

    order: Literal["invade"] = "invade"
    syntax, example, rule = "invade <nation> [<extent>]", "invade KW", "Invasion"

    nation: Word
    extent: Annotated[str, Slot("word", words=("arctic",))] = ""


class Reveal(Order):
    """As NATO, show a pro-US chit that you have seen, so that US units may enter that country."""

    order: Literal["reveal"] = "reveal"
    syntax, example, rule = "reveal <nation>", "reveal OM", "Oman Neutral Reaction Chits"

    nation: Word


class Restrain(Order):
    """Use no nuclear weapons this turn, and make escalation less likely."""

    order: Literal["restrain"] = "restrain"
    syntax, example, rule = "restrain", "restrain", "Escalation and Restraint"


class Superiority(Order):
    """Commit air units to air superiority, where they are based or in another theater in range."""

    order: Literal["superiority"] = "superiority"
    syntax, example = "superiority <units> [in <theater>]", "superiority SU-MiG29a SU-MiG23a"
    rule, commits_units = "Air Superiority Allocation", True

    units: Units
    theater: Place = ""


class Escort(Order):
    """Under a mission or an attack: its escort or top cover. A second flies only if you have air
    superiority."""

    order: Literal["escort"] = "escort"
    syntax, example, rule = "escort <units>", "escort SU-MiG29a", "Missions"

    units: Units


class Nukes(Order):
    """Under a mission: the nuclear bombs that it carries, and the units that they fall on first.
    Under an attack: artillery NAPs, spread over the units named or over all."""

    order: Literal["naps"] = "naps"
    syntax, example, rule = "naps <count> [on <units>]", "naps 2", "Types of Nuclear Attacks"

    count: Number
    units: Units = ()


class DeepStrike(Order):
    """Strike at the enemy's supplies or runways in a theater, with an air unit. Without one, it is
    a theater nuclear missile."""

    order: Literal["deep"] = "deep"
    syntax = "deep <target> <theater> [with <unit>]"
    example, rule = "deep runways Persian-Gulf with SU-Su24a", "Missions"

    target: Annotated[str, Slot("word", words=("logistics", "runways"))]
    theater: Place
    unit: UnitName = ""
    clauses: tuple[Escort | Nukes, ...] = ()


class Transfer(Order):
    """Have air units change theater: after their mission if their range allows, and otherwise at
    the end of a turn that they have spent in the available box."""

    order: Literal["transfer"] = "transfer"
    syntax, example = "transfer <units> to <theater>", "transfer SU-Su17a to Persian-Gulf"
    rule = "Transfer"

    units: Units
    theater: Place


class Strike(Order):
    """Fly a strike/interdiction mission to a hex. Without an air unit, it is a theater nuclear
    missile."""

    order: Literal["strike"] = "strike"
    syntax, example, rule = "strike <hex> [with <unit>]", "strike 3826 with SU-Su24a", "Missions"

    hex: Hex
    unit: UnitName = ""
    clauses: tuple[Escort | Nukes, ...] = ()


class Organize(Order):
    """Take Soviet divisions as mountain divisions, as they are mobilized or before they arrive."""

    order: Literal["organize"] = "organize"
    syntax, example, rule = "organize <units>", "organize SU-75R", "Soviet Mountain Divisions"

    units: Units


class Expedition(Order):
    """Choose the Iraqi expeditionary force: up to ten stacking points, and one air unit."""

    order: Literal["expedition"] = "expedition"
    syntax, example = "expedition <units>", "expedition IQ-3T IQ-1Z IQ-MiG23"
    rule = "Iraq Neutral Reaction Chits"

    units: Units


class Enter(Order):
    """Bring on units that are due, in a city, a port or a hex of the edge. They may then move. It
    also replaces one Revolutionary Guard unit a turn."""

    order: Literal["enter"] = "enter"
    syntax, example, rule = "enter <units> <hex>", "enter SU-23R 5520", "New Units"

    units: Units
    hex: Hex


class Move(Order):
    """Move ground units through the hexes listed, or with `to` by the cheapest legal path."""

    order: Literal["move"] = "move"
    syntax, example, rule = "move <units> [<path>] [to <goal>]", "move SU-75R to 4517", "Movement"
    commits_units = True

    units: Units
    path: Hexes = ()
    goal: Hex = ""


class Exit(Order):
    """Take Pact units that have reached their own edge off the map, to enter again in a turn."""

    order: Literal["exit"] = "exit"
    syntax, example, rule = "exit <units>", "exit SU-58R", "Pact Off-Map Transport Net"

    units: Units


class Airlift(Order):
    """Fly units between cities or airfields that are out of enemy zones."""

    order: Literal["airlift"] = "airlift"
    syntax, example, rule = "airlift <units> to <hex>", "airlift US-82a to 1930", "Air Transport"
    commits_units = True

    units: Units
    hex: Hex
    clauses: tuple[Escort, ...] = ()


class Drop(Order):
    """Make an airborne assault on a hex that has no enemy units."""

    order: Literal["drop"] = "drop"
    syntax, example, rule = "drop <units> on <hex>", "drop SU-104a on 3627", "Airborne Assault"
    commits_units = True

    units: Units
    hex: Hex
    clauses: tuple[Escort, ...] = ()


class Ship(Order):
    """Move units from port to port by sea. From any other coast it evacuates amphibious units, at
    the price of two disruptions."""

    order: Literal["ship"] = "ship"
    syntax, example, rule = "ship <units> to <hex>", "ship US-24Z to 1930", "Naval Transport"
    commits_units = True

    units: Units
    hex: Hex


class Land(Order):
    """Make an amphibious assault. If the enemy is there, the units must attack that hex."""

    order: Literal["land"] = "land"
    syntax, example, rule = "land <units> on <hex>", "land US-7M on 1541", "Amphibious Assault"
    commits_units = True

    units: Units
    hex: Hex


class Support(Order):
    """Under an attack: the air unit that flies ground attack for it."""

    order: Literal["support"] = "support"
    syntax, example, rule = "support <unit>", "support SU-Su25a", "Missions"

    unit: UnitName


class Advance(Order):
    """Under an attack: units that advance into the hex, or through it to the next. If none does,
    the strongest must."""

    order: Literal["advance"] = "advance"
    syntax, example, rule = "advance <units> [to <hex>]", "advance SU-75R", "Advance after Combat"

    units: Units
    hex: Hex = ""


class Lose(Order):
    """Your losses in an exchange, in order of preference; or the air units to be grounded."""

    order: Literal["lose"] = "lose"
    syntax, example, rule = "lose <units>", "lose SU-60R SU-75R", "Combat Results"

    units: Units


class Attack(Order):
    """Attack a hex with units that are next to it once your moves are made."""

    order: Literal["attack"] = "attack"
    syntax, example = "attack <hex> with <units>", "attack 4416 with SU-75R SU-60R"
    rule = "Ground Combat"

    hex: Hex
    units: Units
    clauses: tuple[Support | Escort | Nukes | Advance | Lose, ...] = ()


class Retreat(Order):
    """In answer to a question: the path of the retreat."""

    order: Literal["retreat"] = "retreat"
    syntax, example, rule = "retreat <path>", "retreat 4316 4217", "Retreats"

    path: Hexes


class Cut(Order):
    """In answer to a question: the enemy units that go unsupplied."""

    order: Literal["cut"] = "cut"
    syntax, example, rule = "cut <units>", "cut SU-75R", "Determining Which Units Are Unsupplied"

    units: Units


class Resupply(Order):
    """In answer to a question: put units back in supply, at the cost of others that have twice
    their stacking points."""

    order: Literal["resupply"] = "resupply"
    syntax, example = "resupply <units> from <donors>", "resupply SU-75R from SU-58R SU-88R"
    rule = "Emergency Supply Priorities"

    units: Units
    donors: Units


class StandingSupport(Standing):
    """Fly ground attack for your defenders, in these hexes and with these air units in turn. Until
    you say, it is in any hex and with the best."""

    order: Literal["standing-support"] = "standing-support"
    syntax = "standing support [<hexes>] [with <units>]"
    example, rule = "standing support 4416 with US-A10", "Missions"

    hexes: Hexes = ()
    units: Units = ()


class StandingIntercept(Standing):
    """Which enemy missions you meet, and with which air units in turn. Until you say, it is all of
    them, with the best."""

    order: Literal["standing-intercept"] = "standing-intercept"
    syntax = "standing intercept [<threats>] [with <units>]"
    example, rule = "standing intercept deep transport with US-F15a", "Missions"

    threats: Annotated[tuple[str, ...], Slot("word", many=True, words=THREATS)] = ()
    units: Units = ()


class StandingTarget(Standing):
    """Which of two enemy fighters yours fires at: one of those named, or else the weakest or the
    strongest. Until you say, it is the strongest."""

    order: Literal["standing-target"] = "standing-target"
    syntax, example = "standing target [<which>] [first <units>]", "standing target weakest"
    rule = "Air Combat"

    which: Annotated[str, Slot("word", words=("weakest", "strongest"))] = ""
    units: Units = ()


class StandingAsk(Standing):
    """Ask for a letter of deep strikes, once both sides have committed their fighters, on each
    turn that your air letter orders none."""

    order: Literal["standing-ask"] = "standing-ask"
    syntax, example, rule = "standing ask deep", "standing ask deep", "Sequencing"


class StandingNaps(Standing):
    """The artillery NAPs that you fire in each defense, or in that of one hex, and the attackers
    that they fall on first. With `reply`, only if the enemy used nuclear weapons before that
    battle. Until you say, it is none."""

    order: Literal["standing-naps"] = "standing-naps"
    syntax = "standing naps <count> [<when>] [in <hex>] [on <units>]"
    example, rule = "standing naps 2 reply", "Types of Nuclear Attacks"

    count: Number
    when: Annotated[str, Slot("word", words=("reply",))] = ""
    hex: Hex = ""
    units: Units = ()

    def topic(self) -> str:
        return f"naps-{self.hex}" if self.hex else "naps"

    def text(self) -> str:
        """A count of 0 is written like any other."""
        if self.count:
            return super().text()
        return self.model_copy(update={"count": 1}).text().replace("1", "0", 1)

    def to_json(self) -> dict[str, Any]:
        """Without a hex or units, it is stored as revision 1 stored it."""
        return self.model_dump(
            mode="json", exclude={name for name in ("hex", "units") if not getattr(self, name)}
        )


class StandingRetreat(Standing):
    """Retreat toward a hex. You hold on in a major city, unless you add `always`."""

    order: Literal["standing-retreat"] = "standing-retreat"
    syntax, example = "standing retreat [<when>] toward <hex>", "standing retreat toward 1930"

    when: Annotated[str, Slot("word", words=("always",))] = ""
    hex: Hex


class StandingLose(Standing):
    """Lose, and ground, the weakest units first, or the strongest."""

    order: Literal["standing-lose"] = "standing-lose"
    syntax, example = "standing lose <which>", "standing lose weakest"

    which: Annotated[str, Slot("word", words=("weakest", "strongest"))]


class StandingCut(Standing):
    """Put out of supply the enemy units that are nearest to a hex."""

    order: Literal["standing-cut"] = "standing-cut"
    syntax, example = "standing cut near <hex>", "standing cut near 3826"

    hex: Hex


class StandingResupply(Standing):
    """Give these units emergency supply, from those of yours that are farthest from the enemy."""

    order: Literal["standing-resupply"] = "standing-resupply"
    syntax, example = "standing resupply <units>", "standing resupply US-24Z"

    units: Units


class StandingMobilize(Standing):
    """If the enemy orders general mobilization, put yours in place of the card that you played."""

    order: Literal["standing-mobilize"] = "standing-mobilize"
    syntax, example, rule = "standing mobilize", "standing mobilize", "Diplomacy Phase"


class StandingRegroup(Standing):
    """The units that regroup first, once a strategic exchange has limited it."""

    order: Literal["standing-regroup"] = "standing-regroup"
    syntax, example = "standing regroup <units>", "standing regroup US-24Z"
    rule = "Strategic Nuclear Exchange"

    units: Units


class StandingDevastate(Standing):
    """The cities to be hit in a strategic exchange, in order."""

    order: Literal["standing-devastate"] = "standing-devastate"
    syntax, example = "standing devastate <hexes>", "standing devastate 4922"
    rule = "Strategic Nuclear Exchange"

    hexes: Hexes


class StandingReroll(Standing):
    """Spend the Tactical Advantage on the first roll of a kind that shows one of some faces.
    Weather and escalation count as your own."""

    order: Literal["standing-reroll"] = "standing-reroll"
    syntax = "standing reroll <whose> <kind> on <faces>"
    example, rule = "standing reroll my combat on 1 2", "Tactical Advantage"

    whose: Annotated[str, Slot("word", words=("my", "enemy"))]
    kind: Annotated[str, Slot("word", words=ROLLS)]
    faces: Annotated[tuple[str, ...], Slot("word", many=True, words=tuple("123456"))]

    def topic(self) -> str:
        return f"reroll-{self.whose}-{self.kind}"


ORDERS = (
    *(PlayCard, Discard, Operate, Invade, Reveal, Restrain),
    *(Superiority, DeepStrike, Transfer, Strike),
    *(Organize, Expedition, Enter, Move, Exit, Airlift, Drop, Ship, Land, Attack),
    *(Retreat, Lose, Cut, Resupply),
    *(StandingSupport, StandingIntercept, StandingTarget, StandingAsk, StandingNaps),
    *(StandingRetreat, StandingLose, StandingCut),
    *(StandingResupply, StandingMobilize, StandingRegroup, StandingDevastate, StandingReroll),
)
