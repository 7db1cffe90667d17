"""6.5 and 13.0 Transit Attacks. The side that is not moving makes them by its standing order."""

from collections.abc import Iterator, Sequence
from typing import Literal

from pbm.engine import standing
from pbm.engine.position import Unit
from pbm.engine.steps import Action, DiceStep, Roll
from pbm.games.ww3 import (
    escorts,
    kinds,
    losses,
    naval_strengths,
    results,
    stations,
    surprise,
    waters,
    zones,
)
from pbm.games.ww3.board import Board, ids
from pbm.games.ww3.kinds import ASW, LAND, SS, SUBS, SURFACE
from pbm.games.ww3.orders import StandingTransit

SAILED = "sailed"
"""The mark of a naval unit that has moved. It lasts until its side's next Naval Supply Phase."""
MET = "met"
"""The mark of a ship, with the units that have attacked it in transit, and may not again."""

Errand = Literal["supply", "movement"]


def risks(board: Board, units: Sequence[Unit], route: Sequence[str]) -> list[str]:
    """13.1: the hexes that are left in enemy zones. In the first strike there are none (21.1.1)."""
    if not units or surprise.is_first_strike(board, units[0].side):
        return []
    return [hex_ for hex_ in route[:-1] if hex_ in waters.watched(board, units[0].side)]


def pass_along(board: Board, units: Sequence[Unit], route: Sequence[str], errand: Errand) -> None:
    """`units` are fleets: no other naval unit is attacked in transit (13.2.3)."""
    if hexes := risks(board, units, route):
        board.then(Passage(units=ids(units), hexes=tuple(hexes), errand=errand))


def _can_attack(board: Board, unit: Unit, targets: Sequence[Unit]) -> bool:
    if not naval_strengths.attack_of(board, unit) or escorts.charge_of(board, unit):  # 13.2.6
        return False
    if kinds.kind(unit) == ASW and SAILED in unit.marks:  # 13.2.6
        return False
    if any(unit.id in target.marks.get(MET, ()) for target in targets):  # 13.2.5
        return False
    if kinds.kind(unit) == LAND and kinds.kind(targets[0]) in SUBS:  # 6.5.1, 13.2.7
        return kinds.kind(targets[0]) == SS and stations.mode(targets[0]) == "fast"
    return True


def _is_wanted(board: Board, side: str, targets: Sequence[Unit]) -> bool:
    """13.2.4"""
    whom = next((order.whom for order in standing.of_kind(board, side, StandingTransit)), "all")
    return whom == "all" or (whom == "subs" and kinds.kind(targets[0]) in SUBS)


def forget(board: Board, side: str) -> None:
    """For a new phase. Land units attack a ship only once in a whole turn (6.5)."""
    for unit in board.on_map(side, *kinds.FLEETS):
        if met := unit.marks.get(MET):
            board.mark([unit], MET, list(ids(kinds.of(map(board.unit, met), LAND))) or None)


class Passage(Action[Board]):
    """Finds the next attack on a route. All the units that watch a hex make it together."""

    name = "passage"

    units: tuple[str, ...]
    hexes: tuple[str, ...]
    errand: Errand

    def run(self, board: Board) -> None:
        for number, hex_ in enumerate(self.hexes):
            for attackers, targets in self._attacks(board, hex_):
                attack = TransitAttack(
                    attackers=ids(attackers), targets=ids(targets), hex=hex_, errand=self.errand
                )
                board.then(attack, self.model_copy(update={"hexes": self.hexes[number:]}))
                return

    def _attacks(self, board: Board, hex_: str) -> Iterator[tuple[list[Unit], list[Unit]]]:
        """13.2.1, 13.2.2: surface ships are attacked as one, and each sub alone."""
        ships = board.surviving(self.units)
        groups = [kinds.of(ships, *SURFACE), *([sub] for sub in kinds.of(ships, *SUBS))]
        for foe in board.foes(ships[0].side) if ships else ():
            near = [u for u in zones.watchers(board, foe) if hex_ in zones.sea_zone(board, u)]
            for targets in (group for group in groups if group and _is_wanted(board, foe, group)):
                attackers = [unit for unit in near if _can_attack(board, unit, targets)]
                sum_ = naval_strengths.add_up(board, attackers, targets, hex_, "transit")
                if attackers and sum_.differential >= 0:  # 6.5.5
                    yield attackers, targets


class TransitAttack(DiceStep[Board]):
    """There is no counterattack (13.1)."""

    name = "transit-attack"

    attackers: tuple[str, ...]
    targets: tuple[str, ...]
    hex: str
    errand: Errand

    def purpose(self) -> str:
        return f"transit attack in {self.hex}"

    def _note_the_meeting(self, board: Board) -> None:
        for target in board.surviving(self.targets):
            board.mark([target], MET, [*target.marks.get(MET, ()), *self.attackers])

    def resolve(self, board: Board, roll: Roll) -> bool:
        attackers, targets = board.surviving(self.attackers), board.surviving(self.targets)
        sum_ = naval_strengths.add_up(board, attackers, targets, self.hex, "transit")
        result, facts = results.read(board.charts.naval, sum_, roll)
        about = {"side": attackers[0].side, "hex": self.hex, "errand": self.errand}
        board.emit("transit-attack", "13.1", (), None, **about, **facts)
        self._note_the_meeting(board)
        losses.inflict(board, targets, result.losses, "sunk")
        naval_strengths.deplete(board, result, attackers, targets)
        return True

    def rehearse(self, board: Board) -> None:
        self._note_the_meeting(board)
