"""Two optional rules: 16.4 Warsaw Pact reliability, and 16.5 the non-Russian Soviet revolt."""

from pbm.engine import events, standing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.steps import Action, DiceStep, Roll
from pbm.games.moscow.model.board import Board, names
from pbm.games.moscow.model.counters import Mark
from pbm.games.moscow.model.events import Rebelled, Reliability, Revolt, RevoltCalled, SecondRolled
from pbm.games.moscow.model.orders import StandingRevolt
from pbm.games.moscow.model.scenario import NEUTRAL
from pbm.games.moscow.rules import neutrals, restrictions, victory
from pbm.games.moscow.rules.combat import untried
from pbm.games.moscow.rules.combat.results import Losses
from pbm.games.moscow.rules.supply import Supply

RELIABILITY_OPTION = "reliability"

REVOLT_OPTION = "revolt"
CITIES_FOR_ONE, DIVISIONS_FOR_TWO = 4, 8  # 16.52
REBELLION_FROM = 7

_RESULTS = {4: (restrictions.MILD, 1), 5: (restrictions.SEVERE, 1), 6: (restrictions.SEVERE, 2)}
"""With the game-turns that each lasts."""


def stance_for(board: Board, nation: str, die: int) -> tuple[int, str]:
    """16.42: the modified roll, and its result."""
    roll = die + board.scenario.nations[nation].reliability
    results = {4: "self-defense", 5: "self-defense", 6: "neutrality", 7: "rebellion"}
    return roll, results.get(roll, "alliance")


def reliability_rolls(board: Board, side: str) -> list["ReliabilityRoll"]:
    """16.41: those that come before this side's player-turn."""
    is_due = board.turn <= 1 and board.alliance(side) == "Soviet"
    if not is_due or RELIABILITY_OPTION not in board.options:
        return []
    return [ReliabilityRoll(nation=nation) for nation in sorted(board.ground.pact_capitals)]


class ReliabilityRoll(DiceStep[Board]):
    name = "reliability-roll"
    nation: str

    def purpose(self) -> str:
        return f"reliability of {self.nation}"

    def resolve(self, board: Board, roll: Roll) -> bool:
        nation, (total, stance) = self.nation, stance_for(board, self.nation, roll.die)
        changes = [events.track(f"stance:{nation}", stance)]
        if stance == "neutrality":
            changes += neutrals.hand_over(board, nation, NEUTRAL)
        event = Reliability(nation=nation, roll=roll.number, total=total, result=stance)
        board.emit(event, "16.42", changes)
        if stance == "rebellion":
            neutrals.join_side(board, nation, board.side_for("US"), "16.42", "rebelled")
        return True


class SecondThoughts(Action[Board]):
    """16.43. The rolls wait for the end of a phase, so that each attack keeps its own stock."""

    name = "second-thoughts"

    def run(self, board: Board) -> None:
        if nations := board.track(neutrals.WAVERING):
            board.change(events.track(neutrals.WAVERING, None), rule="16.43")
            board.then(*(SecondRoll(nation=nation) for nation in nations))


class SecondRoll(DiceStep[Board]):
    name = "second-roll"
    nation: str

    def purpose(self) -> str:
        return f"reliability of {self.nation}, whose capital has fallen"

    def resolve(self, board: Board, roll: Roll) -> bool:
        total, stance = stance_for(board, self.nation, roll.die)
        change = events.track(f"fallen:{self.nation}", "loyal")  # there is never a third roll
        event = SecondRolled(nation=self.nation, roll=roll.number, total=total, result=stance)
        board.emit(event, "16.43", [change])
        if stance != "alliance":
            neutrals.collapse(board, self.nation)
        return True


def check_may_call_revolt(board: Board, side: str) -> None:
    if REVOLT_OPTION not in board.options or board.alliance(side) != "US":
        message = "only the US Player can call a revolt, in a campaign with that option"
        raise IllegalOrderError("16.51", message, "drop this line")
    if restrictions.REVOLT_TRACK in board.position.tracks:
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
            board.emit(RevoltCalled(side=us), "16.51")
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
        change = events.track(restrictions.REVOLT_TRACK, {"result": result, "until": until})
        event = Revolt(roll=roll.number, total=total, result=result, until=until)
        board.emit(event, "16.52", [change])
        if result == "rebellion":
            _rebel(board, us, board.foe(us))
        return True


def _rebel(board: Board, us: str, soviet: str) -> None:
    rebels = [unit for unit in board.land_units(soviet) if restrictions.is_non_russian(board, unit)]
    changes = []
    for name in names(rebels):
        changes += [events.side(name, us), events.mark(name, Mark.REBEL)]
        changes.append(events.mark(name, Mark.MOBILIZING, None))
    board.emit(Rebelled(side=us, units=sorted(names(rebels))), "16.52", changes)
    air = [unit for unit in board.air_units(soviet) if board.nation(unit) == "SU"]
    air = [unit for unit in air if board.ground.sheet_of(unit.place) == "SW"]
    if owed := len(air) // 2:
        units = tuple(names(air))
        board.then(Losses(owner=soviet, units=units, owed=owed, measure="units", cause="revolt"))
    for hex_ in sorted({unit.place for unit in rebels}):
        board.then(neutrals.Clash(hex=hex_, joined=us, case="16.52"))
