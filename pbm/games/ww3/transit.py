"""6.5 and 13.0 Transit Attacks. The side that is not moving makes them by its standing order."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from pbm.engine import standing
from pbm.engine.orders import of_type
from pbm.engine.position import Unit
from pbm.engine.steps import Action, Choice, DiceStep, Orders, Roll
from pbm.games.ww3 import (
    escorts,
    forces,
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
from pbm.games.ww3.kinds import ASW, LAND, SS, SUBS, SURFACE, Mark
from pbm.games.ww3.model.events import AttackedInTransit
from pbm.games.ww3.orders import Intercept, StandingTransit

Errand = Literal["supply", "movement"]


def risks(board: Board, units: Sequence[Unit], route: Sequence[str], errand: Errand) -> list[str]:
    """13.1: the hexes that are left in enemy zones. The first strike's moves have none (21.1.1)."""
    is_covered = errand == "movement" or board.predates(2)
    if not units or (is_covered and surprise.is_first_strike(board, units[0].side)):
        return []
    return [hex_ for hex_ in route[:-1] if hex_ in waters.watched(board, units[0].side)]


def pass_along(board: Board, units: Sequence[Unit], route: Sequence[str], errand: Errand) -> None:
    """`units` are fleets: no other naval unit is attacked in transit (13.2.3)."""
    if hexes := risks(board, units, route, errand):
        board.then(Passage(units=ids(units), hexes=tuple(hexes), errand=errand))


def _can_attack(board: Board, unit: Unit, targets: Sequence[Unit]) -> bool:
    if not naval_strengths.attack_of(board, unit) or escorts.charge_of(board, unit):  # 13.2.6
        return False
    if kinds.kind(unit) == ASW and Mark.SAILED in unit.marks:  # 13.2.6
        return False
    if any(unit.id in target.marks.get(Mark.MET, ()) for target in targets):  # 13.2.5
        return False
    if kinds.kind(unit) == LAND and kinds.kind(targets[0]) in SUBS:  # 6.5.1, 13.2.7
        return kinds.kind(targets[0]) == SS and stations.mode(targets[0]) == "fast"
    return True


def _policy(board: Board, side: str) -> str:
    return next((order.whom for order in standing.of_kind(board, side, StandingTransit)), "all")


def _willing(board: Board, side: str, able: list[Unit], targets: Sequence[Unit]) -> list[Unit]:
    """13.2.4: those that their owner's standing order lets attack."""
    match _policy(board, side):
        case "none":
            return []
        case "subs":
            return able if kinds.kind(targets[0]) in SUBS else []
        case "safe":
            return [unit for unit in able if not naval_strengths.at_risk([unit], targets)]
    return able


def forget(board: Board, side: str) -> None:
    """For a new phase. Land units attack a ship only once in a whole turn (6.5)."""
    board.unmark(Mark.OFFERED)
    for unit in board.on_map(side, *kinds.FLEETS):
        if met := unit.marks.get(Mark.MET):
            board.mark([unit], Mark.MET, list(ids(kinds.of(map(board.unit, met), LAND))) or None)


class Passage(Action[Board]):
    """Finds the next attack on a route. The units that watch a hex make it together."""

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
                owner = attackers[0].side
                is_asked = _policy(board, owner) == "ask"
                board.then(Interception(owner=owner, attack=attack) if is_asked else attack)
                board.then(self.model_copy(update={"hexes": self.hexes[number:]}))
                return

    def _attacks(self, board: Board, hex_: str) -> Iterator[tuple[list[Unit], list[Unit]]]:
        """13.2.1, 13.2.2: surface ships are attacked as one, and each sub alone."""
        ships = board.surviving(self.units)
        groups = [kinds.of(ships, *SURFACE), *([sub] for sub in kinds.of(ships, *SUBS))]
        for foe in board.foes(ships[0].side) if ships else ():
            near = [u for u in zones.watchers(board, foe) if hex_ in zones.sea_zone(board, u)]
            for targets in filter(None, groups):
                if f"{foe} {hex_}" in targets[0].marks.get(Mark.OFFERED, ()):
                    continue
                able = [unit for unit in near if _can_attack(board, unit, targets)]
                attackers = _willing(board, foe, able, targets)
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
            board.mark([target], Mark.MET, [*target.marks.get(Mark.MET, ()), *self.attackers])

    def resolve(self, board: Board, roll: Roll) -> bool:
        attackers, targets = board.surviving(self.attackers), board.surviving(self.targets)
        sum_ = naval_strengths.add_up(board, attackers, targets, self.hex, "transit")
        result, facts = results.read(board.charts.naval, sum_, roll)
        side = attackers[0].side
        board.tell(AttackedInTransit(side=side, hex=self.hex, errand=self.errand, **facts), "13.1")
        self._note_the_meeting(board)
        losses.inflict(board, targets, result.losses, "sunk")
        naval_strengths.deplete(board, result, attackers, targets)
        return True

    def rehearse(self, board: Board) -> None:
        self._note_the_meeting(board)


class Interception(Choice[Board]):
    """13.2.4, for a side that has asked to decide each attack."""

    name, rule, accepts = "intercept", "13.2.4", (Intercept,)

    attack: TransitAttack

    def answers(self, board: Board) -> Iterator[Orders]:
        yield [Intercept()]
        yield []

    def carry_out(self, board: Board, answer: Orders) -> None:
        attack, orders = self.attack, of_type(Intercept, answer)
        attackers, targets = board.surviving(attack.attackers), board.surviving(attack.targets)
        for ship in targets:
            offers = [*ship.marks.get(Mark.OFFERED, ()), f"{self.owner} {attack.hex}"]
            board.mark([ship], Mark.OFFERED, offers)
        if not orders:
            return
        if all(order.units for order in orders):
            named = [name for order in orders for name in order.units]
            attackers = forces.pick_among(board, named, attackers, self.rule)
        sum_ = naval_strengths.add_up(board, attackers, targets, attack.hex, "transit")
        results.check_differential(sum_, "6.5.5")
        board.then(attack.model_copy(update={"attackers": ids(attackers)}))

    def question(self, board: Board) -> Mapping[str, object]:
        attack = self.attack
        attackers, targets = board.surviving(attack.attackers), board.surviving(attack.targets)
        sum_ = naval_strengths.add_up(board, attackers, targets, attack.hex, "transit")
        names = {"units": forces.names(attackers), "targets": forces.names(targets)}
        return {"hex": attack.hex, "attack": sum_.attack, "defense": sum_.defense, **names}
