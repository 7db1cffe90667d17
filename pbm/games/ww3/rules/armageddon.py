"""23.3 Armageddon: confrontations, the draw that may end the world, and strikes."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from pbm.engine import events, standing
from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError, allows
from pbm.engine.order_steps import OrderStep
from pbm.engine.orders import Standing, StandingAuto, of_type
from pbm.engine.position import Unit
from pbm.engine.steps import Action, Choice, DiceStep, Orders, Phase, Roll, Step
from pbm.games.ww3.model import counters, forces
from pbm.games.ww3.model.board import Board, label_counts
from pbm.games.ww3.model.counters import MS, SSBN, WEAPONS, Mark
from pbm.games.ww3.model.events import (
    Bombed,
    BombRolled,
    ChitPlayed,
    Contested,
    FirstChitDrawn,
    Nuked,
    Repaired,
    Ruined,
    SecondChitDrawn,
)
from pbm.games.ww3.model.orders import (
    Bomb,
    Chit,
    Contest,
    Nuke,
    StandingChit,
    StandingContest,
    StandingRetaliation,
)
from pbm.games.ww3.rules import neutrals, pipelines, results, supply
from pbm.games.ww3.rules.results import ChitDraw

OPTION = "armageddon"
CHITS = range(1, 10)
DOCTRINE_CHIT = 5
_CHITS_TRACK = "chits"
"""While a confrontation lasts: the attacker and the defender, each with his chit.

The rehearsal of a chit that is written ahead has only its writer's.
"""


def check_chit(number: int) -> None:
    if number not in CHITS:
        raise IllegalOrderError("23.3.1", f"there is no chit {number}", "they run from 1 to 9")


def _on_file(board: Board, side: str, hex_: str) -> int | None:
    chits = {order.hex: order.number for order in standing.of_kind(board, side, StandingChit)}
    doctrine = DOCTRINE_CHIT if standing.of_kind(board, side, StandingAuto) else None
    return chits.get(hex_) or chits.get("") or doctrine


class Chits(Phase[Board]):
    """23.3.1. The attacker is the first of the two sides."""

    name, rule, accepts = "chits", "23.3.1", (Chit,)

    hex: str

    def has_business(self, board: Board, side: str) -> bool:
        return _on_file(board, side, self.hex) is None

    def carry_out(self, board: Board, side: str, orders: Orders) -> None:
        chosen = of_type(Chit, orders)
        with board.judging(chosen[-1] if chosen else None):
            if len(chosen) > 1:
                raise IllegalOrderError(self.rule, "you have one chit to play", "keep one line")
            for order in chosen:
                check_chit(order.number)
        if not chosen and self.has_business(board, side):
            board.warn(None, self.rule, f"there is no `chit` line, so you play {DOCTRINE_CHIT}")
        chit = chosen[0].number if chosen else _on_file(board, side, self.hex) or DOCTRINE_CHIT
        change = events.track(_CHITS_TRACK, [*board.track(_CHITS_TRACK, []), [side, chit]])
        board.emit(ChitPlayed(side=side, hex=self.hex, chit=chit), self.rule, [change])

    def form(self, board: Board, side: str) -> Mapping[str, object]:
        return {"hex": self.hex, "is_attacker": side == self.sides[0]}


def is_held_back(board: Board) -> bool:
    """23.3.2, 23.3.5: there is a confrontation, and the attacker's chit is not the higher."""
    played: list[tuple[str, int]] = board.track(_CHITS_TRACK, [])
    return len(played) > 1 and played[0][1] <= played[1][1]


def if_contested(board: Board, side: str, foe: str, hex_: str) -> list[Step[Any]]:
    return [Contesting(owner=foe, attacker=side, hex=hex_)] if OPTION in board.options else []


def aftermath(board: Board) -> list[Step[Any]]:
    return [EndOfConfrontation()] if OPTION in board.options else []


class EndOfConfrontation(Action[Board]):
    """Ends a confrontation, if there was one."""

    name = "brink"

    def run(self, board: Board) -> None:
        if played := board.track(_CHITS_TRACK):
            board.change(events.track(_CHITS_TRACK, None), rule="23.3.1")
            board.then(FirstDraw(attacker=played[0][0], total=sum(chit for _, chit in played)))


class FirstDraw(ChitDraw):
    name = "first-draw"

    attacker: str
    total: int

    def purpose(self) -> str:
        return f"the first chit, at a Confrontation Total of {self.total}"

    def drawn(self, board: Board, chit: int, rolls: tuple[int, ...]) -> None:
        cell = board.charts.confrontation[self.total, chit]
        total, result, source = self.total, cell.value, cell.source
        drawn = FirstChitDrawn(total=total, chit=chit, rolls=rolls, result=result, source=source)
        board.emit(drawn, "23.3.1")
        if cell.value == "E":
            board.then(SecondDraw(attacker=self.attacker))


class SecondDraw(ChitDraw):
    name = "second-draw"

    attacker: str

    def purpose(self) -> str:
        return "the second chit, for Armageddon"

    def drawn(self, board: Board, chit: int, rolls: tuple[int, ...]) -> None:
        board.emit(SecondChitDrawn(chit=chit, rolls=rolls), "23.3.1")
        if chit % 2 == 0:
            board.end(board.foes(self.attacker), "23.3", armageddon=self.attacker)


SSBN_RANGE = 6
HIGHEST_HIT = 2  # 23.3.4
_BOMBED = "bombed"
"""The track that says that the game's first conventional strike has been made."""


def arsenal(board: Board, side: str) -> list[Unit]:
    return [unit for unit in board.on_map(side, *WEAPONS) if Mark.DEPLETED not in unit.marks]


def check_can_strike(board: Board, unit: Unit, hex_: str) -> None:
    forces.only("23.3.3", "an ICBM, a SAC or an SSBN", *WEAPONS)(unit)
    name = forces.name_of(unit)
    if Mark.DEPLETED in unit.marks:
        raise IllegalOrderError("23.3.3", f"{name} has fired its missiles", "`refit` it")
    if Mark.ADRIFT in unit.marks:
        raise IllegalOrderError("16.1.1", f"{name} is out of supply", "use another")
    if counters.kind(unit) == SSBN and (far := board.map.distance(unit.place, hex_)) > SSBN_RANGE:
        raise IllegalOrderError("23.3.3", f"{hex_} is {far} hexes from {name}", "its range is 6")


def _launch(board: Board, side: str, order: Nuke | Bomb) -> None:
    if OPTION not in board.options:
        raise IllegalOrderError("23.3", "this game is played without Armageddon", "drop this line")
    check = partial(check_can_strike, board, hex_=order.hex)
    weapon = forces.pick(board, side, [order.unit], check)[0]
    kind = Nuked if isinstance(order, Nuke) else Bombed
    launched = kind(side=side, hex=order.hex, start=weapon.place, units=label_counts([weapon]))
    board.emit(launched, order.rule)
    if counters.kind(weapon) == SSBN:
        results.deplete(board, weapon, order.rule)
    else:
        board.alert(order, order.rule, f"this expends 1x{forces.name_of(weapon)}, for good")
        board.eliminate([weapon], order.rule, "expended")


def _victims(board: Board, hex_: str) -> list[Unit]:
    """Merchant ships are not really there."""
    return [unit for unit in board.position.at(hex_) if counters.kind(unit) != MS]


def victim_of(board: Board, side: str, hex_: str) -> str | None:
    """The enemy whom a nuclear strike on a hex would hit."""
    sides = [unit.side for unit in _victims(board, hex_)]
    if hex_ in board.ground.industry and not supply.is_ruined(board, hex_):
        sides.append(board.holder(hex_))
    return next((other for other in sides if other in board.foes(side)), None)


def check_target(board: Board, side: str, hex_: str) -> str:
    """Raises unless the side may make a nuclear strike on the hex. Gives the enemy that it hits."""
    if pipelines.is_holding_area(board, hex_) and not board.predates(2):
        message = f"{hex_} is a Holding Area, and no nuclear strike is made on one"
        raise IllegalOrderError("23.3.3", message, "choose another hex")
    if not (foe := victim_of(board, side, hex_)):
        message = f"{hex_} has no enemy industry, and no enemy units"
        raise IllegalOrderError("23.3.3", message, "choose another hex")
    return foe


def _nuke(board: Board, side: str, order: Nuke) -> str:
    foe = check_target(board, side, order.hex)
    _launch(board, side, order)
    neutrals.invade(board, side, [order.hex], order)
    if own := [unit for unit in _victims(board, order.hex) if unit.side == side]:
        board.alert(order, "23.3.3", f"this destroys your own {listing(forces.names(own))}")
    board.eliminate(_victims(board, order.hex), "23.3.3", "nuclear")
    if order.hex in board.ground.industry:
        board.emit(Ruined(hex=order.hex), "23.3.3", [events.track(f"ruined:{order.hex}", 0)])
    return foe


class Nuking(OrderStep[Board]):
    name = "nuking"

    order: Nuke

    def do(self, board: Board) -> None:
        foe = _nuke(board, self.side, self.order)
        if arsenal(board, foe):
            board.alert(self.order, "23.3.1", "this may end the game, and then you lose")
            board.then(Chits(sides=(self.side, foe), hex=self.order.hex))
            board.then(Retaliation(owner=foe, attacker=self.side), EndOfConfrontation())


class Retaliation(Choice[Board]):
    """One strike for one. It shares the confrontation of the strike that it answers."""

    name, rule, accepts = "retaliation", "23.3.3", (Nuke,)
    is_ranked = True

    attacker: str

    def _order(self, board: Board, hex_: str) -> Nuke | None:
        check = partial(check_can_strike, board, hex_=hex_)
        weapons = [unit for unit in arsenal(board, self.owner) if allows(check, unit)]
        is_target = allows(check_target, board, self.owner, hex_)
        if weapons and is_target and victim_of(board, self.owner, hex_) == self.attacker:
            return Nuke(hex=hex_, unit=forces.name_of(min(weapons, key=counters.kind)))
        return None

    def answers(self, board: Board) -> Iterator[Orders]:
        """The doctrine hits the largest stack."""
        if not is_held_back(board):
            return
        units = board.on_map(self.attacker, *counters.TITLES)
        hexes = {*(unit.place for unit in units), *board.ground.industry}
        ranked = sorted(hexes, key=lambda hex_: (-len(_victims(board, hex_)), hex_))
        orders = filter(None, (self._order(board, hex_) for hex_ in ranked))
        if best := next(orders, None):
            yield [best]
        yield []
        yield from ([order] for order in orders)

    def standing(self, board: Board, orders: Mapping[str, Standing]) -> Orders | None:
        if (order := orders.get("retaliation")) is None:
            return None
        hexes = order.hexes if isinstance(order, StandingRetaliation) else ()
        return list(filter(None, (self._order(board, hex_) for hex_ in hexes)))[:1]

    def carry_out(self, board: Board, answer: Orders) -> None:
        if len(orders := of_type(Nuke, answer)) > 1:
            message = "you may answer one strike with one"
            raise IllegalOrderError(self.rule, message, "keep one line")
        for order in orders:
            if _nuke(board, self.owner, order) != self.attacker:
                message = f"{order.hex} does not belong to the side that struck you"
                raise IllegalOrderError(self.rule, message, "choose another hex")

    def question(self, board: Board) -> Mapping[str, object]:
        return {"weapons": forces.names(arsenal(board, self.owner))}


def is_bombable(board: Board, side: str, hex_: str) -> bool:
    ground = board.ground
    if hex_ not in ground.land or (foe := board.holder(hex_)) not in board.foes(side):
        return False
    return hex_ in ground.industry | ground.communications | board.ports(foe)


class Bombing(OrderStep[Board]):
    name = "bombing"

    order: Bomb

    def do(self, board: Board) -> None:
        hex_ = self.order.hex
        if not is_bombable(board, self.side, hex_):
            message = f"{hex_} has no enemy port, industry or communications"
            raise IllegalOrderError("23.3.4", message, "choose another hex")
        _launch(board, self.side, self.order)
        board.then(BombRoll(side=self.side, hex=hex_))
        if _BOMBED not in board.position.tracks:
            board.change(events.track(_BOMBED, True), rule="23.3.4")
            message = "the first such strike may end the game, and then you lose"
            board.alert(self.order, "23.3.4", message)
            board.then(Chits(sides=(self.side, board.holder(hex_)), hex=hex_), EndOfConfrontation())


class BombRoll(DiceStep[Board]):
    name = "bomb-roll"

    side: str
    hex: str

    def purpose(self) -> str:
        return f"conventional strike on {self.hex}"

    def resolve(self, board: Board, roll: Roll) -> bool:
        hits = roll.die <= HIGHEST_HIT
        changes = [events.track(f"struck:{self.hex}", self.side)] if hits else []
        board.emit(BombRolled(hex=self.hex, roll=roll.number, hits=hits), "23.3.4", changes)
        return True


def clear_the_damage(board: Board, side: str) -> None:
    """4.2.2.2: a side's markers come off in its next Land Combat Phase."""
    tracks = board.position.tracks
    for name in sorted(n for n in tracks if n.startswith("struck:") and tracks[n] == side):
        board.emit(Repaired(hex=name.partition(":")[2]), "23.3.4", [events.track(name, None)])


class Contesting(Choice[Board]):
    name, rule, accepts = "contest", "23.3.2", (Contest,)

    attacker: str
    hex: str

    def answers(self, board: Board) -> Iterator[Orders]:
        yield []
        yield [Contest()]

    def standing(self, board: Board, orders: Mapping[str, Standing]) -> Orders | None:
        if (order := orders.get("contest")) is None:
            return None
        contests = isinstance(order, StandingContest) and self.hex in (order.hexes or [self.hex])
        return [Contest()] if contests else []

    def carry_out(self, board: Board, answer: Orders) -> None:
        if answer:
            board.emit(Contested(side=self.owner, hex=self.hex), self.rule)
            board.then(Chits(sides=(self.attacker, self.owner), hex=self.hex))

    def question(self, board: Board) -> Mapping[str, object]:
        return {"hex": self.hex}
