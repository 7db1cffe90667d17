"""Nuclear Weapons: one exchange, before the first turn."""

from collections import Counter as Tally
from collections.abc import Collection, Mapping

from pbm.engine import events
from pbm.engine.events import Json
from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import of_type
from pbm.engine.steps import Action, DiceStep, Orders, Phase, Roll
from pbm.games.red_star.model.board import Board, Piece, foe
from pbm.games.red_star.model.events import BlastRolled, Detonated
from pbm.games.red_star.model.orders import Nuke
from pbm.games.red_star.model.scenario import US, USSR
from pbm.games.red_star.rules import alerts, spotting

MOST = 2


def is_armed(options: Collection[str], side: str) -> bool:
    return "nuclear" in options or f"nuclear-{side}" in options  # C


def _readiness(board: Board, side: str) -> str:
    """A and C"""
    return "prepared" if {"prepared", f"prepared-{side}"} & board.options else "unprepared"


def _column(board: Board, piece: Piece, hex_: str, weapon: str) -> str | None:
    """Of the results table; None for a unit that is out of danger."""
    distance = board.map.distance(hex_, piece.place)
    reaches = board.charts.blast[f"{weapon} {_readiness(board, piece.side)}"]
    return next((name for name, far in reaches.items() if distance <= far), None)


def is_doomed(board: Board, piece: Piece, hex_: str, weapon: str) -> bool:
    """Whether every roll eliminates it."""
    column = _column(board, piece, hex_, weapon)
    return column is not None and all(cell.value == "E" for cell in board.charts.nuclear[column])


def _tell_of_own_losses(board: Board, side: str, order: Nuke) -> None:
    near = [p for p in board.on_map(side) if _column(board, p, order.hex, order.weapon)]
    doomed = [piece for piece in near if is_doomed(board, piece, order.hex, order.weapon)]
    alerts.tell(board, order, alerts.BLAST, doomed)
    if others := [piece.code for piece in near if piece not in doomed]:
        board.warn(order, order.rule, f"the blast may eliminate your own {listing(others)}")


class NuclearExchange(Phase[Board]):
    name = "nuclear"
    rule = "Nuclear"
    accepts = (Nuke,)
    is_reply: bool = False

    def has_business(self, board: Board, side: str) -> bool:
        return bool(board.on_map(foe(side))) and (not self.is_reply or bool(board.track("nukes")))

    def check_in_advance(self, board: Board, side: str) -> None:
        if self.is_reply:
            message = "a reply depends on what the enemy fires"
            raise IllegalOrderError(self.rule, message, "wait until it is asked for")

    def carry_out(self, board: Board, side: str, orders: Orders) -> None:
        fired: list[str] = []
        for order in of_type(Nuke, orders):
            with board.judging(order):
                self._check(board, [*fired, order.weapon])
                if not board.ground.is_in_bounds("", order.hex):
                    message = f"{order.hex} is out of bounds"
                    raise IllegalOrderError("Sectors", message, "aim at a hex in the area")
                fired.append(order.weapon)
                _tell_of_own_losses(board, side, order)
                board.then(Detonation(side=side, hex=order.hex, weapon=order.weapon))
        is_short = self.is_reply and 0 < len(fired) < len(first := board.track("nukes", []))
        if is_short and not (board.faults or board.predates(2)):
            with board.judging(None):
                message = "a reply is of the same type and number"
                raise IllegalOrderError(self.rule, message, f"fire {listing(first)}, or `pass`")
        board.change(events.track("nukes", fired or None), rule=self.rule)
        spotting.then_look(board)

    def _check(self, board: Board, weapons: list[str]) -> None:
        if len(weapons) > MOST:
            raise IllegalOrderError(self.rule, f"a side fires at most {MOST}", "leave this one out")
        first = board.track("nukes", [])
        if self.is_reply and Tally(weapons) - Tally(first):
            message = "a reply cannot be of another type, or greater in number"
            raise IllegalOrderError(self.rule, message, f"you may fire {listing(first)}")

    def form(self, board: Board, side: str) -> Mapping[str, object]:
        readiness = {owner: _readiness(board, owner) for owner in (US, USSR)}
        return {"reply": board.track("nukes", []) if self.is_reply else [], "readiness": readiness}


class Detonation(Action[Board]):
    """B: a roll for each unit of either side that is at risk. None is broken down."""

    name = "detonation"
    side: str
    hex: str
    weapon: str

    def run(self, board: Board) -> None:
        board.emit(Detonated(side=self.side, hex=self.hex, weapon=self.weapon), "Nuclear B")
        pieces = (*board.on_map(US), *board.on_map(USSR))
        for piece in sorted(pieces, key=lambda piece: (piece.place, piece.id)):
            if column := _column(board, piece, self.hex, self.weapon):
                distance = board.map.distance(self.hex, piece.place)
                board.then(Blast(unit=piece.id, distance=distance, column=column))


class Blast(DiceStep[Board]):
    name = "blast"
    unit: str
    distance: int
    column: str

    def purpose(self) -> str:
        return f"nuclear blast on {self.unit}"

    def resolve(self, board: Board, roll: Roll) -> bool:
        piece, cell = board.piece(self.unit), board.charts.nuclear[self.column][roll.die - 1]
        facts: Json = self.model_dump() | {"result": cell.value, "source": cell.source}
        board.emit(BlastRolled(hex=piece.place, roll=roll.number, **facts), "Nuclear")
        board.eliminate([piece] if cell.value == "E" else [], "Nuclear", "nuclear")
        return True
