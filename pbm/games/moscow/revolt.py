"""16.5 The non-Russian Soviet revolt, an optional rule."""

from pbm.engine import events, standing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.steps import Action, DiceStep, Roll
from pbm.games.moscow import allegiance, discontent, untried, victory
from pbm.games.moscow.board import Board, names
from pbm.games.moscow.counters import Mark
from pbm.games.moscow.discontent import MILD, SEVERE
from pbm.games.moscow.event_kinds import Rebelled, Revolt, RevoltCalled
from pbm.games.moscow.exchange import Losses
from pbm.games.moscow.orders import StandingRevolt
from pbm.games.moscow.supply import Supply

OPTION = "revolt"
CITIES_FOR_ONE, DIVISIONS_FOR_TWO = 4, 8  # 16.52
REBELLION_FROM = 7

_RESULTS = {4: (MILD, 1), 5: (SEVERE, 1), 6: (SEVERE, 2)}
"""With the game-turns that each lasts."""


def check_may_call(board: Board, side: str) -> None:
    if OPTION not in board.options or board.alliance(side) != "US":
        message = "only the US Player can call a revolt, in a campaign with that option"
        raise IllegalOrderError("16.51", message, "drop this line")
    if discontent.TRACK in board.position.tracks:
        raise IllegalOrderError("16.52", "you have had your one roll for revolt", "drop this line")


def addition(board: Board, us: str) -> int:
    ground, invaders = board.ground, (us, *board.allies(us))
    ussr = ground.within(["USSR"])
    cities = [city for city in ground.cities if city in ussr]
    taken = sum(any(victory.has_captured(board, s, city) for s in invaders) for city in cities)
    supply = Supply(board, us, "combat")
    divisions = [
        unit
        for unit in board.land_units(us)
        if unit.place in ussr
        and ground.sheet_of(unit.place) == "SW"
        and board.nation(unit) != "IR"
        and not board.counter(unit).is_hq
        and supply.reaches(unit)
    ]
    return (taken >= CITIES_FOR_ONE) + 2 * (len(divisions) >= DIVISIONS_FOR_TWO)


class CallToRevolt(Action[Board]):
    """16.51. The call is a standing order, so that no game-turn has to wait for it."""

    name = "call-to-revolt"

    def run(self, board: Board) -> None:
        us = board.side_for("US")
        if standing.of_kind(board, us, StandingRevolt) and not board.is_at_peace(us):
            standing.use_up(board, us, StandingRevolt)
            board.tell(RevoltCalled(side=us), "16.51")
            board.then(untried.FirstDeal(), RevoltRoll())  # a rebellion turns units over


class RevoltRoll(DiceStep[Board]):
    name = "revolt-roll"

    def purpose(self) -> str:
        return "the non-Russian revolt"

    def resolve(self, board: Board, roll: Roll) -> bool:
        us = board.side_for("US")
        total = roll.die + addition(board, us)
        result, turns = _RESULTS.get(total, ("rebellion" if total >= REBELLION_FROM else "none", 0))
        until = board.turn + turns - 1
        change = events.track(discontent.TRACK, {"result": result, "until": until})
        board.tell(
            Revolt(roll=roll.number, total=total, result=result, until=until), "16.52", [change]
        )
        if result == "rebellion":
            _rebel(board, us, board.foe(us))
        return True


def _rebel(board: Board, us: str, soviet: str) -> None:
    rebels = [unit for unit in board.land_units(soviet) if discontent.is_non_russian(board, unit)]
    changes = []
    for name in names(rebels):
        changes += [events.side(name, us), events.mark(name, Mark.REBEL)]
        changes.append(events.mark(name, Mark.MOBILIZING, None))
    board.tell(Rebelled(side=us, units=sorted(names(rebels))), "16.52", changes)
    air = [unit for unit in board.air_units(soviet) if board.nation(unit) == "SU"]
    air = [unit for unit in air if board.ground.sheet_of(unit.place) == "SW"]
    if owed := len(air) // 2:
        units = tuple(names(air))
        board.then(Losses(owner=soviet, units=units, owed=owed, measure="units", cause="revolt"))
    for hex_ in sorted({unit.place for unit in rebels}):
        board.then(allegiance.Clash(hex=hex_, joined=us, case="16.52"))
