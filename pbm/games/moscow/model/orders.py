"""The orders of Objective: Moscow."""

from typing import Annotated, Literal

from pbm.engine.orders import Order, Standing
from pbm.engine.syntax import Hex, Hexes, Paths, Place, Places, Slot, UnitName, Units
from pbm.games.moscow.model.charts import RESULTS

Results = Annotated[tuple[str, ...], Slot("word", many=True, words=RESULTS)]


class PlaceUnits(Order):
    """Set units up in a hex; air units go on an airbase. For neutral units, the lines are your
    wishes, the dearest first."""

    order: Literal["place"] = "place"
    syntax = "place <units> <hex>"
    example = "place NK-A1 NK-I3 0539"
    rule = "18.2"
    commits_units = True
    units: Units
    hex: Hex


class Ferry(Order):
    """Fly air units to another friendly airbase, at any distance. They fly no mission this
    turn. Also names the new base of a unit that was driven from its old one."""

    order: Literal["ferry"] = "ferry"
    syntax = "ferry <units> [to] <base>"
    example = "ferry NK-F2 to 0640"
    rule = "9.4"
    commits_units = True
    units: Units
    base: Place


class Rail(Order):
    """Move Soviet- or Chinese-allied land units by the shortest open railroad. They neither move
    again nor attack this turn."""

    order: Literal["rail"] = "rail"
    syntax = "rail <units> [to] <hex>"
    example = "rail SU-4T to 2207"
    rule = "9.1"
    commits_units = True
    units: Units
    hex: Hex


class Ship(Order):
    """Move US-allied land units between friendly ports of one sea area; in a campaign, also one
    box along the Strategic Movement Grid. They neither move again nor attack this turn."""

    order: Literal["ship"] = "ship"
    syntax = "ship <units> [to] <hex>"
    example = "ship US-2M to 3309"
    rule = "9.2"
    commits_units = True
    units: Units
    hex: Place


class Airlift(Order):
    """Fly land units, but no tanks, between supplied airbases that each hold a fighter or
    fighter-bomber. They neither move again nor attack this turn."""

    order: Literal["airlift"] = "airlift"
    syntax = "airlift <units> [to] <hex>"
    example = "airlift SU-102GP to 2108"
    rule = "9.5"
    commits_units = True
    units: Units
    hex: Place


class Mobilize(Order):
    """On turn 1, set Soviet peacetime units mobilizing: those named, or all of a class that have
    no move. On turns 5 and 6, give the order in which Class III units roll."""

    order: Literal["mobilize"] = "mobilize"
    syntax = "mobilize [<which>] [<units>]"
    example = "mobilize class-II"
    rule = "15.3"
    commits_units = True
    which: Annotated[str, Slot("word", words=("all", "class-II", "class-III"))] = ""
    units: Units = ()


class Favour(Order):
    """Give US-allied units first call on the ports' supply, in this order, until you say
    otherwise. Without units, go back to HQs first and then the strongest."""

    order: Literal["supply"] = "supply"
    syntax = "supply [<units>]"
    example = "supply US-82P US-2M"
    rule = "6.22"
    units: Units = ()


class Drop(Order):
    """Fly airborne units from their airbase to a hex, to attack the enemy in it or to land. They
    can be escorted and intercepted like bombers."""

    order: Literal["drop"] = "drop"
    syntax = "drop <units> [on] <hex>"
    example = "drop US-82P on 2708"
    rule = "13.2"
    commits_units = True
    units: Units
    hex: Hex


class Carry(Order):
    """Under the move of a US or West German corps HQ: infantry from its hex rides along, all the
    way or as far as the hex named."""

    order: Literal["carry"] = "carry"
    syntax = "carry <units> [to <hex>]"
    example = "carry US-2I to 0243"
    rule = "10.21"
    commits_units = True
    units: Units
    hex: Hex = ""


class Move(Order):
    """Move land units through the hexes listed, or with `to` by the cheapest legal path."""

    order: Literal["move"] = "move"
    syntax = "move <units> [<path>] [to <goal>]"
    example = "move NK-A1 0539 0439"
    rule = "5.0"
    commits_units = True
    units: Units
    path: Hexes = ()
    goal: Place = ""
    clauses: tuple[Carry, ...] = ()


class Sail(Order):
    """Land US Marines from a port on an open coast, or take them off a coast to a port. Move
    naval units, with their air units, any distance by sea."""

    order: Literal["sail"] = "sail"
    syntax = "sail <units> [to] <hex>"
    example = "sail US-1M to 0339"
    rule = "13.8"
    commits_units = True
    units: Units
    hex: Hex


class Fly(Order):
    """Send air units over enemy land units within range. List the top of the stack first."""

    order: Literal["fly"] = "fly"
    syntax = "fly <units> [to] <hex>"
    example = "fly NK-F1 NK-F3 to 0440"
    rule = "4.2"
    commits_units = True
    units: Units
    hex: Hex


class Lose(Order):
    """Your losses in an exchange, in order of preference. A unit with a reduced side flips when
    first named, and goes when named again or when the list runs out."""

    order: Literal["lose"] = "lose"
    syntax = "lose <units>"
    example = "lose NK-I3 NK-A1"
    rule = "11.52"
    units: Units


class Intercept(Order):
    """Attack one or more air units of a stack, working down from the top."""

    order: Literal["intercept"] = "intercept"
    syntax = "intercept <targets> with <units>"
    example = "intercept NK-F1 with SK-F3"
    rule = "11.32"
    commits_units = True
    targets: Units
    units: Units
    clauses: tuple[Lose, ...] = ()


class Abort(Order):
    """Call air units home from their mission before the attacks."""

    order: Literal["abort"] = "abort"
    syntax = "abort <units>"
    example = "abort NK-F3"
    rule = "4.2"
    commits_units = True
    units: Units


class Retreats(Order):
    """Under an attack: where one side's units, or those named, retreat. A result of N hexes uses
    the first N of the first path that is legal at the time. A path serves only the stacks that it
    leads away from."""

    order: Literal["retreats"] = "retreats"
    syntax = "<who> retreats [<units>] <paths>"
    example = "defender retreats 0341 0241 0142 else 0441 0342 0242"
    rule = "23.12"
    who: Annotated[str, Slot("word", words=("defender", "attacker"))]
    units: Units = ()
    paths: Paths


class Retreat(Order):
    """In answer to a question: the path of the retreating units, or of those named."""

    order: Literal["retreat"] = "retreat"
    syntax = "retreat [<units>] <path>"
    example = "retreat SK-I1 0341 0241"
    rule = "11.6"
    units: Units = ()
    path: Hexes


class Displace(Order):
    """Where units go if a retreat pushes them out of their hex. The rest of their stack goes too,
    unless you send it elsewhere."""

    order: Literal["displace"] = "displace"
    syntax = "displace <units> to <hex>"
    example = "displace SK-I4 to 0241"
    rule = "11.7"
    units: Units
    hex: Hex


class Advance(Order):
    """Follow a beaten enemy along its path of retreat. Under an attack, `on` keeps the line for
    some results, and such a line is tried before a plain one. A unit that cannot reach its hex
    goes as far toward it as it may."""

    order: Literal["advance"] = "advance"
    syntax = "[on <results>] advance <units> to <hex>"
    example = "on D2 D3 advance NK-A1 to 0341"
    rule = "11.8"
    results: Results = ()
    units: Units
    hex: Hex


class Attack(Order):
    """Attack one hex with land units next to it and air units over it. Attacks are fought in the
    order listed."""

    order: Literal["attack"] = "attack"
    syntax = "attack <hex> with <units>"
    example = "attack 0440 with NK-A1 NK-I3 NK-F1"
    rule = "11.1"
    commits_units = True
    hex: Hex
    units: Units
    clauses: tuple[Retreats | Displace | Advance | Lose, ...] = ()


class Nuke(Order):
    """Make a nuclear attack, in its place in the list. Each one risks Armageddon, and then you
    lose."""

    order: Literal["nuke"] = "nuke"
    syntax = "nuke <hex> with <units>"
    example = "nuke 3108 with US-1T US-B40"
    rule = "12.0"
    commits_units = True
    hex: Hex
    units: Units
    clauses: tuple[Advance, ...] = ()


class Replace(Order):
    """Bring eliminated units back in a friendly city. Each costs its attack strength in
    Replacement Points; in 1998, one place in the turn's quota."""

    order: Literal["replace"] = "replace"
    syntax = "replace <units> [at] <hex> [<strength>]"
    example = "replace US-3Z at 3503 reduced"
    rule = "15.1"
    units: Units
    hex: Hex
    strength: Annotated[str, Slot("word", words=("reduced",))] = ""


class Rebuild(Order):
    """Spend Replacement Points on reduced units that have rested a full turn in a friendly city."""

    order: Literal["rebuild"] = "rebuild"
    syntax = "rebuild <units>"
    example = "rebuild US-3Z"
    rule = "15.14"
    units: Units


class Enter(Order):
    """Bring in reinforcements that are due. They may be held back as long as you like."""

    order: Literal["enter"] = "enter"
    syntax = "enter <units> <place>"
    example = "enter US-1M 0144"
    rule = "15.2"
    units: Units
    place: Place


class Swap(Order):
    """Exchange the Reaction Ratings of two army HQs."""

    order: Literal["swap"] = "swap"
    syntax = "swap <first> with <second>"
    example = "swap US-8A with US-7A"
    rule = "10.25"
    first: UnitName
    second: UnitName


class Top(Order):
    """Once units have moved, put each of these on top of its stack. In camouflage the enemy sees
    only that one, unless the stack has an HQ."""

    order: Literal["top"] = "top"
    syntax = "top <units>"
    example = "top US-3Z"
    rule = "14.0"
    units: Units


class Strike(Order):
    """Attack some or all of the naval units in a hex, with air units over it. It takes its place
    in the list of attacks."""

    order: Literal["strike"] = "strike"
    syntax = "strike <targets> with <units>"
    example = "strike US-CV41 with SU-B7"
    rule = "13.13"
    commits_units = True
    targets: Units
    units: Units
    clauses: tuple[Lose, ...] = ()


class Convert(Order):
    """Turn Japanese mechanized divisions into Samurai, for good."""

    order: Literal["convert"] = "convert"
    syntax = "convert <units>"
    example = "convert JP-1Z"
    rule = "13.4"
    units: Units


class Enlist(Order):
    """Take the Space Marines, at the price of your air replacements on turns 2 to 6."""

    order: Literal["enlist"] = "enlist"
    syntax = example = "enlist space-marines"
    rule = "13.71"


class Land(Order):
    """From turn 14, bring Space Marines down on any hex that has no other side's units."""

    order: Literal["land"] = "land"
    syntax = "land <units> [on] <hex>"
    example = "land US-1S on NW1221"
    rule = "13.72"
    commits_units = True
    units: Units
    hex: Hex


class Emergency(Order):
    """Once in the game: triple this turn's Soviet replacements, and have none for three turns."""

    order: Literal["emergency"] = "emergency"
    syntax = example = "emergency replacements"
    rule = "22.5"


class StandingRevolt(Standing):
    """Call for the non-Russian revolt as the next game-turn begins. You have one try."""

    order: Literal["standing-revolt"] = "standing-revolt"
    syntax = example = "standing revolt"
    rule = "16.51"


class StandingLose(Standing):
    """Take losses from the weakest units first, or from the strongest."""

    order: Literal["standing-lose"] = "standing-lose"
    syntax = "standing lose <which>"
    example = "standing lose weakest"
    which: Annotated[str, Slot("word", words=("weakest", "strongest"))]


class StandingRetreat(Standing):
    """When a retreat is yours to choose, send your units toward a hex and the enemy's away
    from it."""

    order: Literal["standing-retreat"] = "standing-retreat"
    syntax = "standing retreat toward <hex>"
    example = "standing retreat toward 0144"
    hex: Hex


class StandingFerry(Standing):
    """Send air units that are driven from their base to the first of these with room."""

    order: Literal["standing-ferry"] = "standing-ferry"
    syntax = "standing ferry [to] <bases>"
    example = "standing ferry to 0243 0144"
    bases: Places


ORDERS = (
    *(PlaceUnits, Ferry, Move, Sail, Fly, Intercept, Abort, Attack, Advance, Enter, Swap),
    *(Rail, Ship, Airlift, Mobilize, Favour, Drop, Nuke, Replace, Rebuild),
    *(Top, Strike, Convert, Enlist, Land, Emergency),
    *(Retreat, Displace, Lose, StandingLose, StandingRetreat, StandingFerry, StandingRevolt),
)
