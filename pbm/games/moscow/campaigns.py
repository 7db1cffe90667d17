"""20.2 and 22.6 The special rules of the two campaign games."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from pbm.engine import events
from pbm.engine.dealer import Cut
from pbm.engine.letter import IllegalOrderError
from pbm.engine.position import Unit
from pbm.engine.steps import Action, Step
from pbm.games.moscow import conquest, fronts, levies, revolt, stacking, tallies, untried, zones
from pbm.games.moscow.board import ELIMINATED, Board
from pbm.games.moscow.event_kinds import KoreaInvaded
from pbm.games.moscow.special import Ban, Outcome, SpecialRules
from pbm.games.moscow.weather import WeatherRoll

LAST_TURN_OF_COMPULSION = 3  # 20.2
KOREA, GARRISON = ("North Korea", "South Korea"), 7  # 22.6

_KOREA_INVADED = "korea-invaded"


class Contemporary(SpecialRules):
    """20.0"""

    compulsion = "20.2"

    def standing(self, board: Board) -> dict[str, object]:
        return tallies.standing(board)

    def winner(self, board: Board) -> Outcome:
        """20.4: the last check has found no victor."""
        return board.side_for("Soviet"), {"outlasted": True}

    def start_of_turn(self, board: Board) -> Sequence[Step[Any]]:
        steps: list[Step[Any]] = [WeatherRoll()]
        if revolt.OPTION in board.options:  # the call is made before the weather is known
            steps.insert(0, revolt.CallToRevolt())
        if board.turn < levies.FIRST_TURN:
            return [*steps, untried.FirstDeal()]
        return [*steps, Cut(), levies.DrawLots()]

    def before_replacements(self, board: Board, side: str) -> Sequence[Step[Any]]:
        return [levies.CallUp(side=side)] if board.turn >= levies.FIRST_TURN else []

    def end_of_turn(self, board: Board) -> Sequence[Step[Any]]:
        return [tallies.VictoryCheck()] if board.turn in board.charts.levels else []

    def after_collapse(self, board: Board, hexes: Sequence[str]) -> Sequence[Step[Any]]:
        return [Shakeout(hexes=tuple(hexes))]

    def column_shift(self, board: Board, side: str) -> int:
        vladivostok = board.ground.hex_on("SE", fronts.VLADIVOSTOK)
        is_chinese = board.alliance(side) == "Chinese" and vladivostok in board.ground.land
        return int(is_chinese and board.is_friendly(vladivostok, side))

    def _waits(self, board: Board, unit: Unit) -> bool:
        return board.turn == 1 and board.alliance(unit.side) == "US" and board.nation(unit) != "IR"

    def bans(self, board: Board, unit: Unit) -> Iterator[Ban]:
        if self._waits(board, unit):
            yield fronts.held_at_the_border(board, unit.side, "20.2", of_neutrals=board.predates(2))

    def check_may_attack(self, board: Board, unit: Unit) -> None:
        if self._waits(board, unit):
            raise fronts.held_back(unit, "20.2")

    def must_attack(self, board: Board, side: str) -> bool:
        return board.turn <= LAST_TURN_OF_COMPULSION and board.alliance(side) == "Soviet"

    def is_compelled(self, board: Board, unit: Unit) -> bool:
        is_on_nw = unit.place in board.ground.land and board.ground.sheet_of(unit.place) == "NW"
        return is_on_nw and zones.is_enemy_controlled(board, unit.place, unit.side)

    def pinned(self, board: Board, side: str) -> Collection[str]:
        units = board.land_units(side) if self.must_attack(board, side) else ()
        return {unit.id for unit in units if self.is_compelled(board, unit)}

    def may_arrive_in(self, board: Board, unit: Unit, country: str) -> bool:
        return board.alliance(unit.side) != "US" or fronts.is_welcome(board, unit, country)


class Shakeout(Action[Board]):
    """20.2: where a collapse has taken the HQ from four divisions, one of them goes at once."""

    name = "shakeout"

    hexes: tuple[str, ...]

    def run(self, board: Board) -> None:
        soviet = board.side_for("Soviet")
        for hex_ in stacking.overstacked_hexes(board, soviet):
            if hex_ in self.hexes:
                stacking.thin_out(board, soviet, hex_)


class Future(SpecialRules):
    """22.0"""

    limits_the_trans_siberian = False
    any_fighter_boards = True
    closed_airspace = ("Afghanistan",)

    def standing(self, board: Board) -> dict[str, object]:
        return conquest.standing(board)

    def winner(self, board: Board) -> Outcome:
        return conquest.outcome(board)

    def start_of_turn(self, board: Board) -> Sequence[Step[Any]]:
        return [WeatherRoll(), Cut() if board.is_veiled and board.turn > 1 else untried.FirstDeal()]

    def before_replacements(self, board: Board, side: str) -> Sequence[Step[Any]]:
        return [MixTheDead(side=side)] if board.is_veiled else []

    def note_entry(self, board: Board, side: str, hexes: Sequence[str]) -> None:
        is_first = board.alliance(side) == "Soviet" and _KOREA_INVADED not in board.position.tracks
        if is_first and not board.ground.within(KOREA).isdisjoint(hexes):
            board.tell(KoreaInvaded(), "22.6", [events.track(_KOREA_INVADED, True)])

    def check_leaving(self, board: Board, leavers: Sequence[tuple[Unit, str]]) -> None:
        korea = board.ground.within(KOREA)
        if _KOREA_INVADED in board.position.tracks:
            return
        ours = [(unit, to) for unit, to in leavers if board.nation(unit) == "PRC"]
        if (gain := sum((to in korea) - (unit.place in korea) for unit, to in ours)) >= 0:
            return
        units = board.land_units(ours[0][0].side)
        staying = sum(u.place in korea and board.nation(u) == "PRC" for u in units) + gain
        if staying < GARRISON:
            message = f"this would leave {staying} Chinese land units in Korea"
            raise IllegalOrderError("22.6", message, f"{GARRISON} must stay until it is invaded")


class MixTheDead(Action[Board]):
    """22.5: eliminated units go back to their untried side, and so do replacements."""

    name = "mix-the-dead"
    side: str

    def run(self, board: Board) -> None:
        dead = (unit for unit in board.position.at(ELIMINATED) if unit.side == self.side)
        untried.shuffle(board, dead, "22.5")
