"""The Movement Phase as it is played: unit by unit, with a halt wherever the enemy may fire."""

from collections.abc import Container
from contextlib import suppress
from dataclasses import dataclass

from pbm.engine.letter import IllegalOrderError
from pbm.engine.steps import Action
from pbm.games.red_star import (
    assault,
    breakdown,
    brushing,
    entrenchment,
    hidden,
    plans,
    stacking,
    tray,
)
from pbm.games.red_star.board import EXITED, Board, Mark, Piece, foe
from pbm.games.red_star.events import Blocked, Contingency, Leaving
from pbm.games.red_star.movement import Way, check_can_move
from pbm.games.red_star.opportunity import OpportunityFire
from pbm.games.red_star.plans import Leg


@dataclass
class Stretch:
    """As much of a path as a unit can take before anything else happens."""

    hexes: list[str]
    spent: int
    asides: dict[str, str]
    barred: IllegalOrderError | None = None
    under_fire: bool = False


def _stretch(board: Board, mover: Piece, leg: Leg, *, live: bool) -> Stretch:
    way, stretch = Way(board, mover), Stretch([], mover.marks.get(Mark.SPENT, 0), {})
    lookout = hidden.Lookout(board, mover) if live and board.is_hidden else None
    zone: Container[str] = way.zone if live else ()
    here = mover.place
    for number, there in enumerate(leg.path, start=1):
        assaulting = leg.do == "assault" and number == len(leg.path)
        try:
            spent = way.enter(here, there, stretch.spent, assaulting=assaulting)
            brushing.check_not_brushed(enemies := board.at(there, foe(mover.side)))
            cripples = [] if assaulting else enemies
            asides = cripples and brushing.asides(board, mover, cripples, leg.brush, leg.path)
        except IllegalOrderError as error:
            stretch.barred = error
            break
        if here in zone and (stretch.hexes or leg.stage != "cleared"):  # F
            stretch.under_fire = True
            break
        stretch.hexes.append(here := there)
        stretch.spent, stretch.asides = spent, asides or {}
        if asides or (lookout and there != EXITED and lookout.is_news(there)):
            break
    return stretch


def _take(board: Board, mover: Piece, leg: Leg, stretch: Stretch) -> Piece:
    path, how = stretch.hexes, "march"
    if not path:
        return mover
    if mover.place not in board.map.hexes:
        mover, how = tray.bring_on(board, mover.code, path[0]), "entry"
    gate = [mover.place, *path][-2]
    is_assault = not stretch.asides and bool(board.at(path[-1], foe(mover.side)))
    mover = tray.shift(board, mover, path, "Movement", "assault" if is_assault else how)
    board.mark([mover], Mark.SPENT, stretch.spent)
    brushing.brush_aside(board, stretch.asides)
    if is_assault:
        assault.join(board, mover, gate, tripled=leg.tripled)
    return board.piece(mover.id)


def _rest(leg: Leg, stretch: Stretch, **changes: object) -> Leg:
    stage = "" if stretch.hexes else leg.stage
    return leg.model_copy(
        update={"path": leg.path[len(stretch.hexes) :], "stage": stage, **changes}
    )


def rehearse(board: Board, mover: Piece, leg: Leg) -> Piece:
    """The whole move, as if nobody fired. Raises IllegalOrderError where the way is barred."""
    while leg.path:
        stretch = _stretch(board, mover, leg, live=False)
        if stretch.barred:
            raise stretch.barred
        mover, leg = _take(board, mover, leg, stretch), _rest(leg, stretch)
    board.mark([mover], Mark.HALTED)  # L
    return board.piece(mover.id)


def regroup(board: Board, side: str, leg: Leg) -> list[Piece]:
    pieces = [board.own(side, code) for code in leg.units]
    if leg.do == "combine":
        return [breakdown.combine(board, pieces)]
    parts = breakdown.split(board, pieces[0])
    board.unmark([part for part in parts if leg.onward and part.is_fit], Mark.HALTED)
    return parts


class March(Action[Board]):
    """Plays the movement letter. It runs again after each halt, until nothing is left."""

    name = "march"
    side: str

    def run(self, board: Board) -> None:
        while leg := plans.legs(board, self.side).take():
            try:
                self._play(board, leg)
            except IllegalOrderError as error:
                order = f"{leg.do} {' '.join(leg.units)}"
                plans.lapse(board, self.side, error.rule, order, error.message)
            if board.next_steps:
                board.then(self)
                return

    def _play(self, board: Board, leg: Leg) -> None:
        if leg.stage == "announced":
            self._resume(board, leg)
        elif leg.do in ("move", "assault"):
            self._advance(board, leg)
        elif leg.do in ("split", "combine"):
            regroup(board, self.side, leg)
        elif leg.do == "entrench":
            entrenchment.attempt(board, board.own(self.side, leg.units[0]))
        elif leg.do == "unentrench":
            entrenchment.leave(board, board.own(self.side, leg.units[0]))
        else:
            stacking.conform(board, self.side, leg.units)
            hidden.look(board)

    def _advance(self, board: Board, leg: Leg) -> None:
        mover = board.own(self.side, leg.units[0], or_waiting=True)
        check_can_move(mover)
        stretch, backs = _stretch(board, mover, leg, live=True), self._backs(board)
        mover, rest = _take(board, mover, leg, stretch), _rest(leg, stretch)
        hidden.look(board)
        if mover.place not in board.map.hexes and stretch.barred:
            raise stretch.barred
        if not board.find(mover.id):
            return  # it has left the map, or was a dummy
        if stretch.barred:
            error = stretch.barred
            stop = Blocked(audience=self.side, unit=mover.id, hex=mover.place, why=error.message)
            board.tell(stop, error.rule)
            self._go_on(board, mover, _diverted(board, mover, rest, "blocked"))
        elif stretch.under_fire:
            self._announce(board, mover, rest)
        elif rest.path and "sighting" in leg.cases and backs - self._backs(board):
            self._go_on(board, mover, _diverted(board, mover, rest, "sighting"))
        else:
            self._go_on(board, mover, rest)

    def _backs(self, board: Board) -> set[str]:
        return {piece.id for piece in board.troops(foe(self.side)) if piece.is_face_down}

    def _go_on(self, board: Board, mover: Piece, rest: Leg) -> None:
        if rest.path:
            plans.legs(board, self.side).put_back(rest)
        else:
            board.mark([mover], Mark.HALTED)

    def _announce(self, board: Board, mover: Piece, rest: Leg) -> None:
        """Zones: a unit is attacked in the hex that it is about to leave."""
        is_held = bool(board.at(rest.path[0], foe(self.side)))
        is_assault = rest.do == "assault" and len(rest.path) == 1 and is_held
        board.set_marks([mover], {Mark.LEAVING: True, Mark.HALTED: True})
        board.tell(Leaving(unit=mover.id, hex=mover.place, assault=is_assault), "Zones")
        plans.legs(board, self.side).put_back(rest.model_copy(update={"stage": "announced"}))
        board.then(OpportunityFire(owner=foe(self.side), unit=mover.id, assault=is_assault))

    def _resume(self, board: Board, leg: Leg) -> None:
        """Zones B. If HE fire has broken the unit down, each part that was missed goes on."""
        movers = [piece for piece in board.troops(self.side) if Mark.LEAVING in piece.marks]
        board.unmark(movers, Mark.LEAVING, Mark.HALTED)
        for mover in reversed(movers):
            rest = leg.model_copy(update={"units": (mover.code,), "stage": "cleared"})
            if mover.marks[Mark.LEAVING] == "missed" and "missed" in leg.cases:
                rest = _diverted(board, mover, rest, "missed")
            self._go_on(board, mover, rest)


def _diverted(board: Board, mover: Piece, leg: Leg, case: str) -> Leg:
    """What the letter said for this case: as far as the unit can go toward a new hex, if any."""
    way, path, goal = Way(board, mover), [], leg.cases.get(case, "")
    here, spent = mover.place, mover.marks.get(Mark.SPENT, 0)
    with suppress(IllegalOrderError):
        for there in way.route([goal]) if goal else ():
            spent = way.enter(here, there, spent)
            path.append(here := there)
    if case in leg.cases:
        board.tell(Contingency(audience=mover.side, unit=mover.id, case=case, goal=goal), "Zones B")
    return leg.model_copy(update={"do": "move", "path": tuple(path), "cases": {}})
