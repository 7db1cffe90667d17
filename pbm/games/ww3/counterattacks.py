"""15.6 Counterattacks. The defender makes them by his standing order."""

from collections.abc import Iterator, Mapping, Sequence

from pbm.engine import standing
from pbm.engine.position import Unit
from pbm.engine.steps import Action, Choice, DiceStep, Orders, Roll
from pbm.games.ww3 import escorts, forces, kinds, losses, naval_strengths, results, surprise, zones
from pbm.games.ww3.board import Board, ids
from pbm.games.ww3.kinds import ASW, SUBS
from pbm.games.ww3.model.events import Counterattacked
from pbm.games.ww3.orders import Counter, StandingCounterattack


def _can_hit(unit: Unit, target: Unit) -> bool:
    return not (kinds.kind(unit) in SUBS and kinds.kind(target) == ASW)  # 15.6.4


def _in_reach(board: Board, unit: Unit, attackers: Sequence[Unit], hex_: str) -> list[Unit]:
    """15.6.2. An escort reaches them all (15.6.4), but the first strike meets none (21.1.5)."""
    is_surprised = surprise.is_first_strike(board, attackers[0].side)
    is_escort = escorts.charge_of(board, unit) == hex_ and not is_surprised
    near = (other for other in attackers if is_escort or other.place in zones.sea_zone(board, unit))
    return [other for other in near if _can_hit(unit, other)]


def offer(board: Board, attackers: Sequence[Unit], defenders: Sequence[Unit], hex_: str) -> None:
    """Before losses are taken. Only units that could attack have a part (15.3.1, 16.1.1)."""
    if armed := [unit for unit in defenders if naval_strengths.attack_of(board, unit)]:
        reach = {unit.id: ids(_in_reach(board, unit, attackers, hex_)) for unit in armed}
        board.then(Riposte(side=armed[0].side, hex=hex_, reach=reach))


class Riposte(Action[Board]):
    """15.6.1: after losses."""

    name = "riposte"

    side: str
    hex: str
    reach: dict[str, tuple[str, ...]]
    """For each defender that can fight, the attackers that it could hit."""

    def run(self, board: Board) -> None:
        armed = [board.unit(name) for name in sorted(self.reach)]
        firing = board.surviving(ids(armed)) or armed  # 15.6.5
        targets = board.surviving(sorted({name for u in firing for name in self.reach[u.id]}))
        firing = [unit for unit in firing if any(_can_hit(unit, target) for target in targets)]
        survivors = board.surviving(ids(firing))
        exposed = naval_strengths.vulnerable(board, firing, targets)
        orders = standing.of_kind(board, self.side, StandingCounterattack)
        when = orders[0].when if orders else "always"
        is_risky = bool(naval_strengths.at_risk(survivors, targets))
        if not exposed or when == "never" or (when == "safe" and is_risky):
            return
        units = {"attackers": ids(survivors), "targets": ids(targets), "exposed": ids(exposed)}
        attack = Counterattack(side=self.side, hex=self.hex, **units)
        board.then(Countering(owner=self.side, attack=attack) if when == "ask" else attack)


class Counterattack(DiceStep[Board]):
    name = "counterattack"

    side: str
    hex: str
    attackers: tuple[str, ...]
    targets: tuple[str, ...]
    exposed: tuple[str, ...]
    """The targets that can be sunk."""

    def purpose(self) -> str:
        return f"counterattack from {self.hex}"

    def resolve(self, board: Board, roll: Roll) -> bool:
        attackers, targets = board.surviving(self.attackers), board.surviving(self.targets)
        sum_ = naval_strengths.add_up(board, attackers, targets, self.hex, "counterattack")
        result, facts = results.read(board.charts.naval, sum_, roll)  # 15.6.3
        board.tell(Counterattacked(side=self.side, hex=self.hex, **facts), "15.6")
        losses.inflict(board, board.surviving(self.exposed), result.losses, "sunk")
        naval_strengths.deplete(board, result, attackers, targets)
        return True


class Countering(Choice[Board]):
    """15.6.1, for a side that has asked to decide each counterattack."""

    name, rule, accepts = "counter", "15.6.1", (Counter,)

    attack: Counterattack

    def answers(self, board: Board) -> Iterator[Orders]:
        yield [Counter()]
        yield []

    def carry_out(self, board: Board, answer: Orders) -> None:
        if answer:
            board.then(self.attack)

    def question(self, board: Board) -> Mapping[str, object]:
        targets = forces.names(board.surviving(self.attack.targets))
        return {"hex": self.attack.hex, "targets": targets}
