"""8.23 and 13.13 Air attacks on naval units."""

from collections.abc import Sequence
from typing import Any

from pbm.engine import events
from pbm.engine.letter import IllegalOrderError
from pbm.engine.position import Unit
from pbm.engine.steps import Action, DiceStep, Roll
from pbm.games.moscow import airbases, battle, carriers, exchange, results
from pbm.games.moscow.board import ELIMINATED, Board, names
from pbm.games.moscow.counters import Mark
from pbm.games.moscow.event_kinds import AttackLapsed, Fought
from pbm.games.moscow.orders import Strike
from pbm.games.moscow.strengths import HALF
from pbm.wargame.odds import Term, ratio, term, total


def targets_of(board: Board, side: str, order: Strike) -> list[Unit]:
    """8.23: any of the naval units in one hex."""
    ships = [board.unit(name) for name in dict.fromkeys(order.targets)]
    for ship in ships:
        if not (carriers.is_one(board, ship) and ship.place in carriers.hostile(board, side)):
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
    return battle.attacker(board, side, name, hex_)


def add_up(board: Board, air: Sequence[Unit], ships: Sequence[Unit]) -> battle.Sum:
    """As against land units, air units that attack alone are halved (11.33)."""
    ours = [term(unit.id, board.counter(unit).attack, ("air-alone", HALF)) for unit in air]
    theirs = [Term(ship.id, board.counter(ship).defense) for ship in ships]
    attack, defense = total(ours), total(theirs)
    column = board.charts.results.column(ratio(attack, defense))
    return battle.Sum(ours, theirs, attack, defense, column)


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
            ships = targets_of(board, self.side, self.order)
            air = battle.still_able(
                board, self.number, self.hex, self.order.units,
                lambda name: striker(board, self.side, name, self.hex),
            )  # fmt: skip
        except IllegalOrderError as error:
            board.tell(AttackLapsed(**about, roll=roll.number, why=error.message), error.rule)
            return False
        sum_ = add_up(board, air, ships)
        result, read = results.read(board, sum_.column, roll)
        changes = [events.mark(ship.id, Mark.ATTACKED) for ship in ships]
        read |= sum_.facts()
        board.tell(Fought(**about, **read), "13.13", changes)
        self._apply(board, result, air, ships)
        return read["die"] is not None

    def _apply(self, board: Board, result: str, air: list[Unit], ships: list[Unit]) -> None:
        """A retreat does nothing to a naval unit, and air units go home in any case."""
        decks = carriers.decks(board, self.hex)
        if result == "De":
            board.eliminate(ships, "13.13", "combat")
        elif result == "Ae":
            board.eliminate(air, "11.52", "combat")
        elif result == "Ex":
            wishes = results.losses_wished(self.order.clauses)
            exchange.exchange(board, air, ships, "personnel", wishes)
        board.then(Wreckage(decks=decks), airbases.ReturnToBase(units=tuple(names(air))))


class Wreckage(Action[Board]):
    """13.13: an air unit goes down with its ship."""

    name = "wreckage"
    decks: dict[str, str]

    def run(self, board: Board) -> None:
        lost = (air for ship, air in self.decks.items() if board.unit(ship).place == ELIMINATED)
        board.eliminate(board.surviving(sorted(lost)), "13.13", "sunk")
