"""For the odd rule that the settings lack: a correction, or a roll, on which both sides agree."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence

from pbm.engine import events
from pbm.engine.dice import Throw, Throwing
from pbm.engine.events import Public
from pbm.engine.interventions import Ruling
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import lines_of
from pbm.engine.steps import Orders, Phase
from pbm.games.classic.model.board import ELIMINATED, UNPLACED, Board, Mark
from pbm.games.classic.model.orders import PROPOSALS, Agree, Proposal, ProposeMove, ProposeRoll
from pbm.wargame import rulings


class Proposed(Public):
    side: str
    orders: Sequence[str]


class Answered(Public):
    side: str
    agreed: bool


class Corrected(Public):
    unit: str
    start: str
    place: str
    flipped: bool


class PhaseOfPlay(Phase[Board]):
    """A letter of proposals puts the phase off until they are answered."""

    rule = ""

    @abstractmethod
    def play(self, board: Board, side: str, orders: Orders) -> None: ...

    def carry_out(self, board: Board, side: str, orders: Orders) -> None:
        if not (proposals := tuple(order for order in orders if isinstance(order, PROPOSALS))):
            self.play(board, side, orders)
            return
        with board.judging(next((o for o in orders if not isinstance(o, PROPOSALS)), None)):
            if len(proposals) < len(orders):
                way_out = "send them alone; this letter is then due again"
                raise IllegalOrderError("", "this order stands beside proposals", way_out)
        with board.dry_run() as trial:
            _carry_out(trial, side, proposals)
        board.emit(Proposed(side=side, orders=list(lines_of(proposals))))
        board.then(Consent(sides=(board.foe(side),), proposals=proposals), self)


class Consent(Phase[Board]):
    name, rule, accepts = "consent", "", (Agree,)
    proposals: tuple[Proposal, ...]

    def check_in_advance(self, board: Board, side: str) -> None:
        raise IllegalOrderError("", "consent cannot be given in advance", "leave it out")

    def carry_out(self, board: Board, side: str, orders: Orders) -> None:
        board.emit(Answered(side=side, agreed=bool(orders)))
        _carry_out(board, board.foe(side), self.proposals if orders else ())

    def form(self, board: Board, side: str) -> Mapping[str, object]:
        return {"proposals": list(lines_of(self.proposals))}


def _carry_out(board: Board, side: str, proposals: Sequence[Proposal]) -> None:
    for order in proposals:
        with board.judging(order):
            if isinstance(order, ProposeRoll):
                board.then(Throwing(side=side, throw=_throw(order), reason=" ".join(order.purpose)))
            elif isinstance(order, ProposeMove):
                _correct(board, order.unit, order.hex)
            else:
                _correct(board, order.unit, ELIMINATED if order.verb == "remove" else "")


def _throw(order: ProposeRoll) -> str:
    try:
        return str(Throw.read(order.dice))
    except ValueError as error:
        raise IllegalOrderError("", str(error), "mend it") from None


def rule(board: Board, ruling: Ruling) -> None:
    """The referee's own correction."""
    rulings.check_set_up(is_over=not board.position.at(UNPLACED))
    is_gone = board.unit(ruling.unit).place == ELIMINATED
    rulings.check_verb(ruling, "is eliminated", "is in play", is_gone=is_gone)
    _correct(board, ruling.unit, ruling.place or ELIMINATED)


def _correct(board: Board, name: str, place: str) -> None:
    """Without a place, the counter is turned over."""
    unit = board.unit(name)
    if not place and not (board.counter(unit).faces[1:] and board.is_on_map(unit)):
        raise IllegalOrderError("", f"{name} has no other side to show", "leave it out")
    if place not in ("", ELIMINATED, unit.place):
        is_open = place in board.map.hexes and board.ground.is_open(place)
        if not is_open or board.room(place) < 1 or place in board.enemy_hexes(unit.side):
            message = f"{name} cannot stand in {place}"
            raise IllegalOrderError(board.rules.stacking.rule, message, "name a hex with room")
    flip = events.mark(name, Mark.REDUCED, None if Mark.REDUCED in unit.marks else True)
    corrected = Corrected(unit=name, start=unit.place, place=place or unit.place, flipped=not place)
    board.emit(corrected, "", [events.place(name, place) if place else flip])
    board.occupy(unit, [place])
