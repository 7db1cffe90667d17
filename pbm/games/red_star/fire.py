"""Fire Combat: who can fire at what."""

from collections.abc import Iterator
from typing import NamedTuple

from pbm.engine.letter import IllegalOrderError
from pbm.games.red_star.board import Board, Mark, Piece, foe
from pbm.games.red_star.scenario import USSR
from pbm.games.red_star.sight import FARTHEST
from pbm.games.red_star.spotting import Watch


class Objection(NamedTuple):
    rule: str
    reason: str
    """It follows the firer's name, and may speak of {hex}, {distance} and the {counter}."""


def unready(firer: Piece) -> Objection | None:
    """Why a unit cannot fire at anything."""
    if not firer.counter.weapon:
        return Objection("Combat H", "has no attack strength")
    if not firer.is_fit:
        return Objection("Results", "is crippled" if firer.is_crippled else "is disrupted")
    if Mark.FIRED in firer.marks:
        return Objection("Combat D", "has already fired in this player-turn")  # and E, and Zones E
    if Mark.EMPTY in firer.marks:
        return Objection("Scenario Six", "has fired its missile, and is not yet resupplied")
    return None


class Gunnery:
    """One side's chances to fire, in one position."""

    def __init__(self, board: Board, side: str) -> None:
        self._board, self._side, self._watch = board, side, Watch(board, side)
        self._spotted: dict[str, bool] = {}

    def objection(self, firer: Piece, hex_: str) -> Objection | None:
        counter, distance = firer.counter, self._board.map.distance(firer.place, hex_)
        if objection := unready(firer):
            return objection
        if distance > counter.range:
            return Objection(
                "Combat K", "reaches {counter.range} hexes, and {hex} is at {distance}"
            )
        if distance < counter.least:
            return Objection("Combat", "cannot fire at less than {counter.least} hexes")
        if firer.place in self._board.sight.view(hex_):
            return None  # J: direct fire never needs spotting
        if counter.weapon != "HE":  # H
            if distance > FARTHEST:
                return Objection("Combat J", "cannot fire directly at more than ten hexes")
            return Objection("Combat M", "has no line of sight to {hex}")
        if firer.side == USSR and Mark.SHIFTED in firer.marks:
            return Objection("Combat Q", "cannot see {hex}, and has moved since it was deployed")
        if not self.spots(hex_):
            return Objection("Combat Q", "cannot see {hex}, and no friendly unit spots it")
        return None

    def check(self, firer: Piece, hex_: str) -> None:
        if objection := self.objection(firer, hex_):
            distance = self._board.map.distance(firer.place, hex_)
            reason = objection.reason.format(hex=hex_, distance=distance, counter=firer.counter)
            raise IllegalOrderError(objection.rule, f"{firer.code} {reason}", "leave it out")

    def spots(self, hex_: str) -> bool:
        if hex_ not in self._spotted:
            self._spotted[hex_] = self._watch.spots(hex_)
        return self._spotted[hex_]

    def guides_a_strike(self, hex_: str) -> bool:
        return self._watch.guides_a_strike(hex_)

    def firers(self, hex_: str) -> list[Piece]:
        return [p for p in self._board.on_map(self._side) if not self.objection(p, hex_)]

    def chances(self) -> Iterator[tuple[str, list[Piece]]]:
        """Each enemy hex at which some unit can fire, with those that can."""
        enemy = foe(self._side)
        for hex_ in sorted({piece.place for piece in self._board.troops(enemy)}):
            has_armor = any(target.counter.is_hard for target in self._board.at(hex_, enemy))
            if firers := [p for p in self.firers(hex_) if has_armor or not p.counter.is_missile]:
                yield hex_, firers
