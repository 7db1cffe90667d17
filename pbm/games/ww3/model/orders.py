"""The orders of World War 3."""

from typing import Annotated, Literal

from pbm.engine.orders import Order, Standing
from pbm.engine.syntax import Hex, Hexes, Number, Slot, UnitName, Units, Word
from pbm.games.ww3.model.counters import TITLES


class Place(Order):
    """Set up forces from your pool. With a free Russian set-up, also put fleets on station."""

    order: Literal["place"] = "place"
    syntax, example, rule = "place <units> <hex>", "place 5xSU-pool 2325", "22.0"

    units: Units
    hex: Hex


class Run(Order):
    """Set the mode of submarines, from this turn's supply routes on. They start silent."""

    order: Literal["run"] = "run"
    syntax, example, rule = "run <units> <mode>", "run SU-SSN-2827 fast", "12.2"

    units: Units
    mode: Annotated[str, Slot("word", words=("silent", "snort", "fast"))]


class Base(Order):
    """Give fleets a new home port. Without this they keep the one that they sailed from, or take
    the nearest that will serve."""

    order: Literal["base"] = "base"
    syntax, example, rule = "base <units> on <hex>", "base US-SA-2217 on 2113", "12.1.2"

    units: Units
    hex: Hex


class Sail(Order):
    """Move naval units by the safest route that is short enough, through any hexes listed after
    `via`. ASWs fly to their new base."""

    order: Literal["sail"] = "sail"
    syntax, example = "sail <units> [via <way>] to <hex>", "sail 2xSU-SSN-2827 to 2419"
    rule = "12.0"

    units: Units
    way: Hexes = ()
    hex: Hex


class Escort(Order):
    """Have ASWs escort the merchant ships in a hex, until they move. Without a hex, release them.
    Ships escort merchant ships by stacking with them."""

    order: Literal["escort"] = "escort"
    syntax, example, rule = "escort [<hex>] with <units>", "escort 2321 with US-ASW-2522", "15.3.6"

    hex: Hex = ""
    units: Units


class Engage(Order):
    """Attack the naval units in a hex, with forces whose zones reach it. In the surprise of turn 1,
    add `whole` to take in its merchant ships too."""

    order: Literal["engage"] = "engage"
    syntax, example = "engage [<extent>] <hex> with <units>", "engage 2423 with SU-SSN-2522"
    rule = "15.1"

    extent: Annotated[str, Slot("word", words=("whole",))] = ""
    hex: Hex
    units: Units


class Raid(Order):
    """Attack merchant ships and all that is with them, with forces that have no nearer ones and
    are within three hexes."""

    order: Literal["raid"] = "raid"
    syntax, example, rule = "raid <hex> with <units>", "raid 2321 with SU-SSN-2419", "15.3.3"

    hex: Hex
    units: Units


class Move(Order):
    """Move land forces through the hexes listed, or with `to` by the cheapest legal path."""

    order: Literal["move"] = "move"
    syntax, example, rule = "move <units> [<path>] [to <goal>]", "move 2xSU-2226 to 2325", "5.0"

    units: Units
    path: Hexes = ()
    goal: Hex = ""


class Overrun(Order):
    """Move forces from one hex through the hexes listed, destroying each single point in the way
    at +7 or better."""

    order: Literal["overrun"] = "overrun"
    syntax, example, rule = "overrun <path> with <units>", "overrun 2424 2524 with SU-2425", "5.6"

    path: Hexes
    units: Units


class Assault(Order):
    """Land forces on a coast, from a port that has an amphibious unit for each point."""

    order: Literal["assault"] = "assault"
    syntax, example, rule = "assault <hex> with <units>", "assault 2323 with 2xUS-2113", "5.5"

    hex: Hex
    units: Units


class Advance(Order):
    """Under an attack: the attackers that enter the hex if it is emptied. With several hexes under
    attack, say which."""

    order: Literal["advance"] = "advance"
    syntax, example, rule = "advance <units> [to <hex>]", "advance 6xSU-2325", "8.5"

    units: Units
    hex: Hex = ""


class Attack(Order):
    """Attack one or more hexes with mobile forces next to them all. Name the forces by where they
    stand after your moves."""

    order: Literal["attack"] = "attack"
    syntax, example, rule = "attack <hexes> with <units>", "attack 2324 with SU-2325 SU-2425", "8.0"

    hexes: Hexes
    units: Units
    clauses: tuple[Advance, ...] = ()


class Nuke(Order):
    """Destroy a hex with one ICBM, SAC or SSBN. It risks Armageddon, and then you lose. A Holding
    Area is no target."""

    order: Literal["nuke"] = "nuke"
    syntax, example, rule = "nuke <hex> with <unit>", "nuke 2324 with SU-ICBM-2530", "23.3.3"

    hex: Hex
    unit: UnitName


class Bomb(Order):
    """Make a conventional strike on a port, industry or communications, with one ICBM, SAC or
    SSBN."""

    order: Literal["bomb"] = "bomb"
    syntax, example, rule = "bomb <hex> with <unit>", "bomb 2323 with SU-ICBM-2530", "23.3.4"

    hex: Hex
    unit: UnitName


class Rail(Order):
    """After combat, move points up to 16 hexes through friendly communications; two in a turn.
    They neither march nor attack."""

    order: Literal["rail"] = "rail"
    syntax, example, rule = "rail <units> to <hex>", "rail 2xSU-2131 to 2326", "5.4"

    units: Units
    hex: Hex


class Ship(Order):
    """After combat, send points along a pipeline from port to port. With `from`, they first go by
    rail to that port. They do not attack."""

    order: Literal["ship"] = "ship"
    syntax, example = "ship <units> [from <port>] to <hex>", "ship US-2112 from 2113 to 2323"
    rule = "5.4.3"

    units: Units
    port: Hex = ""
    hex: Hex


class Enter(Order):
    """Place the units that are due, or a stockpiled port. Any unit that you leave out goes to the
    place nearest to your home hex."""

    order: Literal["enter"] = "enter"
    syntax, example, rule = "enter <units> <hex>", "enter 2xUS-due 2113", "17.2.1"

    units: Units
    hex: Hex


class Build(Order):
    """Start so many new units, named by nation and type."""

    order: Literal["build"] = "build"
    syntax, example, rule = "build <count> <what>", "build 2 US-AM", "17.1.1"

    count: Number
    what: Word


class Rebuild(Order):
    """Start to rebuild units that you have lost."""

    order: Literal["rebuild"] = "rebuild"
    syntax, example, rule = "rebuild <units>", "rebuild 3xUS-MS-lost", "17.1.9"

    units: Units


class Refit(Order):
    """Take depleted units off the map to be undepleted. They come back where they left."""

    order: Literal["refit"] = "refit"
    syntax, example, rule = "refit <units>", "refit US-SAD-2113", "17.3"

    units: Units


class Restore(Order):
    """Start to rebuild an industrial hex that a nuclear strike has destroyed."""

    order: Literal["restore"] = "restore"
    syntax, example, rule = "restore <hex>", "restore 2324", "23.3.3"

    hex: Hex


class Chit(Order):
    """Your chit in a confrontation, from 1 to 9."""

    order: Literal["chit"] = "chit"
    syntax, example, rule = "chit <number>", "chit 6", "23.3.1"

    number: Number


class Lose(Order):
    """In answer to a question: the units that are lost, or depleted."""

    order: Literal["lose"] = "lose"
    syntax, example, rule = "lose <units>", "lose 1xUS-2324 2xNATO-2324", "8.4.2"

    units: Units


class Retreat(Order):
    """In answer to a question: where the units go, or those named."""

    order: Literal["retreat"] = "retreat"
    syntax, example, rule = "retreat [<units>] to <hex>", "retreat to 2323", "8.7"

    units: Units = ()
    hex: Hex


class Contest(Order):
    """In answer to a question: contest the enemy's advance."""

    order: Literal["contest"] = "contest"
    syntax, example, rule = "contest", "contest", "23.3.2"


class Intercept(Order):
    """In answer to a question: make the Transit Attack, with all that can or with those named."""

    order: Literal["intercept"] = "intercept"
    syntax, example, rule = "intercept [with <units>]", "intercept with US-ASW-2522", "13.2.4"

    units: Units = ()


class Counter(Order):
    """In answer to a question: counterattack, with all the survivors."""

    order: Literal["counterattack"] = "counterattack"
    syntax, example, rule = "counterattack", "counterattack", "15.6.1"


class StandingTransit(Standing):
    """Which ships you attack in transit: `all` (until you say), `subs` or `none`. `safe` is with
    only the units that cannot be depleted. `ask` stops the game for each attack."""

    order: Literal["standing-transit"] = "standing-transit"
    syntax, example, rule = "standing transit <whom>", "standing transit subs", "13.2.4"

    whom: Annotated[str, Slot("word", words=("all", "subs", "safe", "ask", "none"))]


class StandingCounterattack(Standing):
    """When you counterattack. Until you say, it is always. `safe` is when it can deplete none of
    your units. `ask` stops the game each time."""

    order: Literal["standing-counterattack"] = "standing-counterattack"
    syntax, example, rule = "standing counterattack <when>", "standing counterattack safe", "15.6"

    when: Annotated[str, Slot("word", words=("always", "safe", "ask", "never"))]


class StandingLose(Standing):
    """Take losses from these types first, in this order, and then from the cheapest."""

    order: Literal["standing-lose"] = "standing-lose"
    syntax, example = "standing lose <types>", "standing lose SD SB MS"

    types: Annotated[tuple[str, ...], Slot("word", many=True, words=tuple(TITLES))]


class StandingRetreat(Standing):
    """Retreat, and put to sea, toward a hex."""

    order: Literal["standing-retreat"] = "standing-retreat"
    syntax, example = "standing retreat toward <hex>", "standing retreat toward 2323"

    hex: Hex


class StandingChit(Standing):
    """Your chit in any confrontation, or in one over a certain hex."""

    order: Literal["standing-chit"] = "standing-chit"
    syntax, example, rule = "standing chit <number> [at <hex>]", "standing chit 8 at 2324", "23.3.1"

    number: Number
    hex: Hex = ""

    def topic(self) -> str:
        return f"chit-{self.hex}" if self.hex else "chit"


class StandingContest(Standing):
    """Contest advances into these hexes, and no others. With none, contest them all."""

    order: Literal["standing-contest"] = "standing-contest"
    syntax, example, rule = "standing contest [<hexes>]", "standing contest 2324 2323", "23.3.2"

    hexes: Hexes = ()


class StandingRetaliation(Standing):
    """Answer a nuclear strike, if the chits let you, on the first of these that is still a
    target."""

    order: Literal["standing-retaliation"] = "standing-retaliation"
    syntax, example = "standing retaliation <hexes>", "standing retaliation 2325 2827"
    rule = "23.3.3"

    hexes: Hexes


class StandingChina(Standing):
    """Roll for China's entry as each turn begins."""

    order: Literal["standing-china"] = "standing-china"
    syntax, example, rule = "standing china roll", "standing china roll", "23.2"


ORDERS = (
    *(Place, Run, Base, Sail, Escort, Engage, Raid),
    *(Move, Overrun, Assault, Attack, Nuke, Bomb, Rail, Ship),
    *(Enter, Build, Rebuild, Refit, Restore, Chit, Lose, Retreat, Contest, Intercept, Counter),
    *(StandingTransit, StandingCounterattack, StandingLose, StandingRetreat),
    *(StandingChit, StandingContest, StandingRetaliation, StandingChina),
)
