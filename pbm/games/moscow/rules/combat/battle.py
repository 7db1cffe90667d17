"""11.0 One battle, on land or at sea (13.13), on the position that the last one left (23.24).

Fractions are not rounded (6.31, 11.33, 11.42).
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from pbm.engine import events
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import of_type
from pbm.engine.position import Unit
from pbm.engine.steps import Action, DiceStep, Roll
from pbm.engine.world import Column
from pbm.games.moscow.model.board import ELIMINATED, Board, names
from pbm.games.moscow.model.counters import Mark
from pbm.games.moscow.model.events import AttackLapsed, DroppedOut, Fought, Walkover
from pbm.games.moscow.model.orders import Advance, Attack, Strike
from pbm.games.moscow.rules import camouflage, landings, restrictions, special_units
from pbm.games.moscow.rules.air import airbases
from pbm.games.moscow.rules.combat import advance, results, retreat, untried
from pbm.games.moscow.rules.supply import Supply, for_combat
from pbm.wargame.odds import Strengths, Term, ratio, term, total

HALF = Fraction(1, 2)
MOUNTAIN_DEFENSE = Fraction(3)  # 13.9

_OUT = "leave it out"


def _supply_factor(supply: Supply, unit: Unit) -> tuple[str, Fraction]:
    return "unsupplied", Fraction(1) if supply.reaches(unit) else HALF  # 6.31


def has_land_support(board: Board, attackers: Sequence[Unit]) -> bool:
    return any(not board.is_air(unit) and board.counter(unit).attack for unit in attackers)


def attack_terms(board: Board, hex_: str, attackers: Sequence[Unit], supply: Supply) -> list[Term]:
    alone = Fraction(1) if has_land_support(board, attackers) else HALF  # 11.33
    terms = []
    for unit in attackers:
        printed = board.counter(unit).attack
        if board.is_air(unit):
            terms.append(term(unit.id, printed, ("air-alone", alone)))
        elif board.is_dropping(unit):  # 13.23: it is supplied, and crosses no river
            terms.append(term(unit.id, printed))
        else:
            river = "river", board.ground.river_factor(unit.place, hex_)
            mood = "discontent", restrictions.discontent_factor(board, unit)  # 16.52
            terms.append(term(unit.id, printed, _supply_factor(supply, unit), river, mood))
    return terms


def defense_terms(
    board: Board, defenders: Sequence[Unit], supply: Supply, *, air_alone: bool
) -> list[Term]:
    least = 1 if air_alone else 0  # 11.34
    terms = []
    for unit in camouflage.seen(board, defenders):
        factors = _supply_factor(supply, unit), terrain_factor(board, unit)
        terms.append(term(unit.id, max(board.counter(unit).defense, least), *factors))
    return terms


def _is_mountain(board: Board, unit: Unit) -> bool:
    """13.9"""
    counter = board.counter(unit)
    is_chinese_infantry = (counter.nation, counter.kind) == ("PRC", "infantry")
    return (
        counter.kind == "mountain" or is_chinese_infantry or board.special.is_mountain(board, unit)
    )


def terrain_factor(board: Board, unit: Unit) -> tuple[str, Fraction]:
    terrain = board.map.hexes[unit.place].terrain
    if _is_mountain(board, unit) and terrain in ("rough", "broken"):
        return "mountain", MOUNTAIN_DEFENSE
    if terrain == "urban" and (factor := board.special.urban_defense(board, unit)):
        return "home-city", factor
    return terrain, board.ground.terrain(unit.place).defense  # 11.41


def defenders_of(board: Board, side: str, hex_: str) -> list[Unit]:
    """11.21: all the land units in the hex, as one."""
    defenders = board.enemies_at(hex_, side)
    if not defenders:
        air = any(unit.side in board.foes(side) for unit in board.air_at(hex_))
        if hex_ in board.hexes_at_peace(side):
            raise IllegalOrderError("20.4", f"the units in {hex_} have sued for peace", _OUT)
        if hex_ in board.allied_hexes(side):
            raise IllegalOrderError("20.2", f"the units in {hex_} are your ally's", _OUT)
        message = f"there is no enemy land unit in {hex_}"
        raise IllegalOrderError("11.31" if air else "11.11", message, "attack a hex that holds one")
    for unit in defenders:
        if Mark.ADVANCED in unit.marks:
            raise IllegalOrderError("11.85", f"{unit.id} has advanced, and cannot be attacked")
        if Mark.ATTACKED in unit.marks:
            raise IllegalOrderError("11.14", f"{unit.id} has been attacked already")
    return defenders


def attacker(board: Board, side: str, name: str, hex_: str) -> Unit:
    """A unit that can attack the hex from where it now is."""
    unit = board.in_play(side, name, "11.11")
    counter = board.counter(unit)
    if counter.is_air and not counter.attack:
        raise IllegalOrderError("11.15", f"{name} has no ground attack strength", "leave it out")
    check_in_position(board, unit, hex_)
    if not counter.attack and counter.defense:
        raise IllegalOrderError("11.92", f"{name} has no attack strength", _OUT)
    return unit


def check_in_position(board: Board, unit: Unit, hex_: str) -> None:
    """11.11, 13.22: over the hex if it flies, and otherwise next to it."""
    restrictions.check_may_attack(board, unit)
    if board.is_air(unit) or board.is_dropping(unit):
        if board.mission(unit) != hex_:
            way_out = "only a unit that flew there in the movement letter can join"
            raise IllegalOrderError("11.11", f"{unit.id} is not over {hex_}", way_out)
        return
    if hex_ not in board.map.neighbours.get(unit.place, ()):
        raise IllegalOrderError("11.11", f"{unit.id} at {unit.place} is not next to {hex_}", _OUT)
    board.ground.check_step(unit.place, hex_, "5.4", special_units.hovercraft_exits(board, unit))


def still_able(
    board: Board, number: int, hex_: str, units: Sequence[str], muster: Callable[[str], Unit]
) -> list[Unit]:
    """Those who can still fight. The rest drop out, and with no attacker the attack lapses."""
    attackers = []
    for name in dict.fromkeys(units):
        try:
            attackers.append(muster(name))
        except IllegalOrderError as error:
            event = DroppedOut(number=number, hex=hex_, unit=name, why=error.message)
            board.emit(event, error.rule)
    if not attackers:
        raise IllegalOrderError("11.11", "none of its units can still attack")
    return attackers


def on_the_ground(board: Board, attackers: Sequence[Unit]) -> list[Unit]:
    """Those that can retreat or advance."""
    return [unit for unit in attackers if not (board.is_air(unit) or board.is_dropping(unit))]


@dataclass(frozen=True)
class Sum(Strengths[Fraction]):
    column: Column
    shift: int = 0


def add_up(
    board: Board,
    attackers: Sequence[Unit],
    defenders: Sequence[Unit],
    supply: dict[str, Supply] | None = None,
) -> Sum:
    """6.0: supply is judged at the instant of combat, unless the caller has just judged it."""
    supply = supply or for_combat(board)
    hex_, air_alone = defenders[0].place, not has_land_support(board, attackers)
    ours = attack_terms(board, hex_, attackers, supply[attackers[0].side])
    theirs = defense_terms(board, defenders, supply[defenders[0].side], air_alone=air_alone)
    attack, defense = total(ours), total(theirs)
    shift = board.special.column_shift(board, attackers[0].side)
    shift += special_units.missile_shift(board, attackers)
    column = board.charts.results.column(ratio(attack, defense), shift)  # 11.51
    return Sum(ours, theirs, attack, defense, column, shift)


class Battle(DiceStep[Board]):
    name = "battle"
    side: str
    number: int
    attack: Attack

    def purpose(self) -> str:
        return f"attack {self.number} on {self.attack.hex}"

    def resolve(self, board: Board, roll: Roll) -> bool:
        about: dict[str, Any] = {"number": self.number, "hex": self.attack.hex}
        try:
            attackers, defenders = self._muster(board)
        except IllegalOrderError as error:
            board.emit(AttackLapsed(**about, roll=roll.number, why=error.message), error.rule)
            return False
        by_land = has_land_support(board, attackers)
        if not defenders or (by_land and untried.is_helpless(board, defenders)):
            board.emit(Walkover(**about, roll=roll.number, attackers=names(attackers)), "11.9")
            if defenders:
                untried.fall(board, defenders, "combat")
            self._apply(board, "De", attackers, [])
            return False
        sum_ = add_up(board, attackers, defenders)
        result, facts = results.read(board, sum_.column, roll, sum_.shift)
        facts |= sum_.facts()
        board.emit(Fought(**about, **facts), "11.5")
        self._apply(board, result, attackers, defenders)
        return facts["die"] is not None

    def rehearse(self, board: Board) -> None:
        try:
            attackers, defenders = self._muster(board)
        except IllegalOrderError:
            return
        self._apply(board, "De", attackers, camouflage.seen(board, defenders))
        camouflage.drop_blanks(board, self.attack.hex)

    def _muster(self, board: Board) -> tuple[list[Unit], list[Unit]]:
        hex_ = self.attack.hex
        defenders = defenders_of(board, self.side, hex_)
        attackers = self._still_able(board, self.attack.units)
        camouflage.show(board, defenders)
        if any(untried.is_untried(board, unit) for unit in (*attackers, *defenders)):
            untried.turn_up(board, (*attackers, *defenders))
            defenders = board.surviving(names(defenders))
            attackers = self._still_able(board, names(attackers))  # 11.92
        attackers = self._with_support(board, attackers)
        board.special.hostile_act(board, self.side, None)
        hollow = [unit for unit in attackers if untried.is_hollow(board, unit)]
        if hollow != attackers:
            hollow += [unit for unit in defenders if untried.is_hollow(board, unit)]
        board.eliminate(hollow, "11.91", "hollow")
        if not board.surviving(names(attackers)):
            raise IllegalOrderError("11.91", "none of its units has any strength")
        return board.surviving(names(attackers)), board.surviving(names(defenders))

    def _still_able(self, board: Board, units: Sequence[str]) -> list[Unit]:
        hex_ = self.attack.hex
        return still_able(
            board, self.number, hex_, units, lambda name: attacker(board, self.side, name, hex_)
        )

    def _with_support(self, board: Board, attackers: Sequence[Unit]) -> list[Unit]:
        """13.63: a missile brigade drops out with the last of the units that it supports."""

        def muster(name: str) -> Unit:
            special_units.check_supports(board, board.unit(name), attackers)
            return board.unit(name)

        return still_able(board, self.number, self.attack.hex, names(attackers), muster)

    def _apply(
        self, board: Board, result: str, attackers: list[Unit], defenders: list[Unit]
    ) -> None:
        """11.52. Units with no strength share the fate of their stack (11.95)."""
        land = on_the_ground(board, attackers)
        air = [unit for unit in attackers if board.is_air(unit)]
        length, doomed = results.retreat_length(result), special_units.doomed_samurai(land, result)
        # 11.83: a hex emptied by elimination is a path of retreat one hex long.
        hexes = dict.fromkeys([self.attack.hex, *(unit.place for unit in land)])
        changes = [events.mark(unit.id, Mark.ATTACKED) for unit in defenders]
        board.change(*changes, events.track(retreat.TRAILS, [[h] for h in hexes]), rule="11.14")
        if result == "De":
            board.eliminate(defenders, "11.52", "combat")
        elif result == "Ae":
            board.eliminate(attackers, "11.52", "combat")
        elif result == "Ex":
            wishes = (*doomed, *results.losses_wished(self.attack.clauses))
            results.exchange(board, attackers, defenders, "personnel", wishes)
        elif result.startswith("D"):
            retreat.fall_back(board, defenders, length, self.attack, "defender", defenders[0].side)
        else:
            # In fog only the attacker knows what stands behind him.
            chooser = self.side if board.has_fog else defenders[0].side
            retreating = [unit for unit in land if unit.id not in doomed]
            retreat.fall_back(board, retreating, length, self.attack, "attacker", chooser)
        if doomed:
            board.then(special_units.Sacrifice(units=doomed))
        if dropping := tuple(unit.id for unit in attackers if board.is_dropping(unit)):
            board.then(landings.Touchdown(units=dropping))
        board.then(airbases.ReturnToBase(units=tuple(names(air))))  # 11.6: before anyone advances
        ours, theirs = tuple(names(land)), tuple(names(defenders))
        board.then(Pursuit(result=result, attackers=ours, defenders=theirs, attack=self.attack))


class Pursuit(Action[Board]):
    """11.81: once retreats and losses are settled, the side that held its ground may advance."""

    name = "pursuit"
    result: str
    attackers: tuple[str, ...]
    defenders: tuple[str, ...]
    attack: Attack

    def run(self, board: Board) -> None:
        untried.sweep(board)  # 11.94: an HQ that has lost its guard bars no advance
        attackers, defenders = board.surviving(self.attackers), board.surviving(self.defenders)
        defender_won = self.result.startswith("A") or (self.result == "Ex" and bool(defenders))
        victors = defenders if defender_won else attackers
        trails = board.position.tracks[retreat.TRAILS]
        losers = [trail for trail in trails if (trail[0] != self.attack.hex) == defender_won]
        board.change(events.track(retreat.TRAILS, losers), rule="11.81")
        wishes = () if defender_won else self._wishes()
        if victors and (defender_won or wishes):
            units = tuple(names(victors))
            board.then(advance.AdvanceChoice(owner=victors[0].side, units=units, wishes=wishes))
        board.then(EndOfBattle())

    def _wishes(self) -> tuple[Advance, ...]:
        lines = of_type(Advance, self.attack.clauses)
        for_this_result = [line for line in lines if self.result in line.results]
        return (*for_this_result, *(line for line in lines if not line.results))


class EndOfBattle(Action[Board]):
    name = "end-of-battle"

    def run(self, board: Board) -> None:
        board.change(events.track(retreat.TRAILS, None), rule="11.81")
        untried.sweep(board)


def ships_attacked(board: Board, side: str, order: Strike) -> list[Unit]:
    """8.23: any of the naval units in one hex."""
    ships = [board.unit(name) for name in dict.fromkeys(order.targets)]
    hostile = special_units.hostile_ships(board, side)
    for ship in ships:
        if not (special_units.is_ship(board, ship) and ship.place in hostile):
            message = f"{ship.id} is not an enemy naval unit at sea"
            raise IllegalOrderError("13.13", message, "for land units, use `attack`")
        if ship.place != ships[0].place:
            message = f"{ships[0].id} and {ship.id} are in different hexes"
            raise IllegalOrderError("11.23", message, "make two strikes")
        if Mark.ATTACKED in ship.marks:
            raise IllegalOrderError("11.14", f"{ship.id} is attacked twice", "join the two strikes")
    return ships


def striker(board: Board, side: str, name: str, hex_: str) -> Unit:
    if not board.is_air(board.unit(name)):
        raise IllegalOrderError("13.13", f"{name} is not an air unit", "leave it out")
    return attacker(board, side, name, hex_)


def add_up_at_sea(board: Board, air: Sequence[Unit], ships: Sequence[Unit]) -> Sum:
    """As against land units, air units that attack alone are halved (11.33)."""
    ours = [term(unit.id, board.counter(unit).attack, ("air-alone", HALF)) for unit in air]
    theirs = [Term(ship.id, board.counter(ship).defense) for ship in ships]
    attack, defense = total(ours), total(theirs)
    column = board.charts.results.column(ratio(attack, defense))
    return Sum(ours, theirs, attack, defense, column)


class NavalStrike(DiceStep[Board]):
    name = "naval-strike"
    side: str
    number: int
    hex: str
    order: Strike

    def purpose(self) -> str:
        return f"attack {self.number} on {self.hex}"

    def resolve(self, board: Board, roll: Roll) -> bool:
        about: dict[str, Any] = {"number": self.number, "hex": self.hex}
        try:
            ships = ships_attacked(board, self.side, self.order)
            air = still_able(
                board, self.number, self.hex, self.order.units,
                lambda name: striker(board, self.side, name, self.hex),
            )  # fmt: skip
        except IllegalOrderError as error:
            board.emit(AttackLapsed(**about, roll=roll.number, why=error.message), error.rule)
            return False
        sum_ = add_up_at_sea(board, air, ships)
        result, read = results.read(board, sum_.column, roll)
        changes = [events.mark(ship.id, Mark.ATTACKED) for ship in ships]
        read |= sum_.facts()
        board.emit(Fought(**about, **read), "13.13", changes)
        self._apply(board, result, air, ships)
        return read["die"] is not None

    def _apply(self, board: Board, result: str, air: list[Unit], ships: list[Unit]) -> None:
        """A retreat does nothing to a naval unit, and air units go home in any case."""
        decks = special_units.decks(board, self.hex)
        if result == "De":
            board.eliminate(ships, "13.13", "combat")
        elif result == "Ae":
            board.eliminate(air, "11.52", "combat")
        elif result == "Ex":
            wishes = results.losses_wished(self.order.clauses)
            results.exchange(board, air, ships, "personnel", wishes)
        board.then(Wreckage(decks=decks), airbases.ReturnToBase(units=tuple(names(air))))


class Wreckage(Action[Board]):
    """13.13: an air unit goes down with its ship."""

    name = "wreckage"
    decks: dict[str, str]

    def run(self, board: Board) -> None:
        lost = (air for ship, air in self.decks.items() if board.unit(ship).place == ELIMINATED)
        board.eliminate(board.surviving(sorted(lost)), "13.13", "sunk")
