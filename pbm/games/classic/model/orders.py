"""The orders of a classic game."""

from typing import Annotated, Literal

from pbm.engine.orders import Order, Standing
from pbm.engine.syntax import Hex, Hexes, Paths, Place, Slot, UnitName, Units, Word


class PlaceUnits(Order):
    """Set units up in a hex."""

    order: Literal["place"] = "place"
    syntax, example = "place <units> <hex>", "place US-1 0405"
    commits_units = True
    units: Units
    hex: Hex


class Move(Order):
    """Move units through the hexes that you list, and then by the cheapest way to their goal. This
    also brings reinforcements on. Where units may leave the map, the goal can be `off-map`."""

    order: Literal["move"] = "move"
    syntax, example = "move <units> [<path>] [to <goal>]", "move US-1 US-2A to 0506"
    commits_units = True
    units: Units
    path: Hexes = ()
    goal: Place = ""


class Replace(Order):
    """Give each unit one step. One that was lost needs a hex to come back in."""

    order: Literal["replace"] = "replace"
    syntax, example = "replace <units> [at <hex>]", "replace GE-15 at 0911"
    commits_units = True
    units: Units
    hex: Hex = ""


class Retreats(Order):
    """Paths for a retreat, if it falls to you to choose. Each unit takes the first that is open."""

    order: Literal["retreats"] = "retreats"
    syntax = "<who> retreats [<units>] <paths>"
    example = "defender retreats 0605 0706 else 0604 0704"
    who: Annotated[str, Slot("word", words=("defender", "attacker"))]
    units: Units = ()
    paths: Paths


class Retreat(Order):
    """Retreat a unit along a path."""

    order: Literal["retreat"] = "retreat"
    syntax, example = "retreat <unit> <path>", "retreat GE-15 0605 0706"
    unit: UnitName
    path: Hexes


class Displace(Order):
    """Move a unit out of the way of a retreat, if one must go."""

    order: Literal["displace"] = "displace"
    syntax, example = "displace <units> to <hex>", "displace GE-29 to 0704"
    units: Units
    hex: Hex


class Advance(Order):
    """Advance into a hex that the enemy has left. The first units that can go do."""

    order: Literal["advance"] = "advance"
    syntax, example = "advance <units> to <hex>", "advance US-2A to 0505"
    units: Units
    hex: Hex


class Lose(Order):
    """The units that take your losses, in order. Each name stands for one step."""

    order: Literal["lose"] = "lose"
    syntax, example = "lose <units>", "lose US-1 US-2A"
    units: Units


class Attack(Order):
    """Attack a hex, or several if the rules allow. Guns in range join in by bombarding."""

    order: Literal["attack"] = "attack"
    syntax, example = "attack <hexes> with <units> [at <odds>]", "attack 0505 with US-1 US-2A"
    commits_units = True
    hexes: Hexes
    units: Units
    odds: Word = ""
    clauses: tuple[Retreats | Displace | Advance | Lose, ...] = ()


class ProposeMove(Order):
    """For a rule that the settings lack: ask your opponent's leave to put any unit in a hex. Send
    proposals by themselves. When he has answered, the same letter is due from you again."""

    order: Literal["propose-move"] = "propose-move"
    syntax, example = "propose move <unit> to <hex>", "propose move GE-15 to 0911"
    unit: UnitName
    hex: Hex


class ProposeChange(Order):
    """Likewise, to eliminate a unit, or to turn it over."""

    order: Literal["propose-change"] = "propose-change"
    syntax, example = "propose <verb> <unit>", "propose flip US-1"
    verb: Annotated[str, Slot("word", words=("remove", "flip"))]
    unit: UnitName


class ProposeRoll(Order):
    """Likewise, to roll dice that both of you see."""

    order: Literal["propose-roll"] = "propose-roll"
    syntax, example = "propose roll <dice> for <purpose>", "propose roll 2d6 for the weather"
    dice: Word
    purpose: Annotated[tuple[str, ...], Slot("word", many=True)]


class Agree(Order):
    """Accept all that your opponent proposes. `pass` refuses."""

    order: Literal["agree"] = "agree"
    syntax = example = "agree"


class StandingRetreat(Standing):
    """Where you choose your own units' retreats, end them as near this hex as can be."""

    order: Literal["standing-retreat"] = "standing-retreat"
    syntax, example = "standing retreat toward <hex>", "standing retreat toward 0911"
    hex: Hex


class StandingLose(Standing):
    """Take losses from your weakest units, or your strongest."""

    order: Literal["standing-lose"] = "standing-lose"
    syntax, example = "standing lose <which>", "standing lose weakest"
    which: Annotated[str, Slot("word", words=("weakest", "strongest"))]


Proposal = ProposeMove | ProposeChange | ProposeRoll
PROPOSALS = ProposeMove, ProposeChange, ProposeRoll
ORDERS = (
    *(PlaceUnits, Move, Replace, Attack, Retreat, Displace, Advance, Lose),
    *(*PROPOSALS, Agree, StandingRetreat, StandingLose),
)
