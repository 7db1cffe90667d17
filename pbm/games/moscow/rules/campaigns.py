"""20.0 and 22.0 The two campaign games: their victory conditions, and their special rules."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from pbm.engine import events
from pbm.engine.dealer import Cut
from pbm.engine.events import Json
from pbm.engine.letter import IllegalOrderError
from pbm.engine.play import cached
from pbm.engine.position import Unit
from pbm.engine.steps import Action, Step
from pbm.games.moscow.model.board import ELIMINATED, Ban, Board, Outcome, SpecialRules
from pbm.games.moscow.model.charts import Levels
from pbm.games.moscow.model.events import Achieved, KoreaInvaded, Sued, VictoryChecked
from pbm.games.moscow.rules import fronts, reinforcements, stacking, unrest, victory, zones
from pbm.games.moscow.rules.combat import untried
from pbm.games.moscow.rules.weather import WeatherRoll

LOSS_OF_AN_ALLY = 100

CITIES, UNITS_IN_THE_WEST, UNITS_ON_A_SHEET = 40, 40, 6
PORTS, AIRBASES, BONUS = 2, 5, 5
"""Of the NE map."""

LAST_TURN_OF_COMPULSION = 3  # 20.2
KOREA, GARRISON = ("North Korea", "South Korea"), 7  # 22.6

_KOREA_INVADED = "korea-invaded"


def invaders(board: Board) -> tuple[str, ...]:
    return board.opposed(board.side_for("Soviet"))


def level(board: Board, side: str) -> int:
    """Its points, less those that the Soviet Player has scored against it alone."""
    lost = victory.points(board, board.foe(side), against=side)
    deserted = sum(map(board.is_at_peace, board.allies(side)))
    return victory.points(board, side) - lost - LOSS_OF_AN_ALLY * deserted


def has_achieved(board: Board, side: str) -> bool:
    """With one player for both invaders: it has reached its level, and waits for the other."""
    return f"achieved:{side}" in board.position.tracks


def next_check(board: Board) -> int:
    return min(turn for turn in board.charts.levels if turn >= board.turn)


def bounds(board: Board, side: str) -> Levels:
    """At the next check."""
    return board.charts.levels[next_check(board)][board.alliance(side)]


def tallies(board: Board) -> dict[str, Json]:
    rows = [
        {
            "side": side,
            "points": victory.points(board, side),
            "against": victory.points(board, board.foe(side), against=side),
            "level": level(board, side),
            **asdict(bounds(board, side)),
            "achieved": has_achieved(board, side),
        }
        for side in invaders(board)
        if not board.is_at_peace(side)
    ]
    return {"tallies": rows, "check": next_check(board)}


class VictoryCheck(Action[Board]):
    """Victories are looked for first, so that one is not lost to an ally's suing at that check."""

    name = "victory-check"

    def run(self, board: Board) -> None:
        soviet = board.side_for("Soviet")
        board.emit(VictoryChecked(**tallies(board)), "20.4")
        contenders = [side for side in board.foes(soviet) if not has_achieved(board, side)]
        winners = [side for side in contenders if level(board, side) >= bounds(board, side).wins]
        is_one_player = victory.ONE_INVADER in board.options
        if winners and (not is_one_player or winners == contenders):
            board.end(invaders(board) if is_one_player else winners, "20.4", reached=True)
            return
        for side in winners:
            board.emit(Achieved(side=side), "20.4", [events.track(f"achieved:{side}", True)])
        has_sued = self._sue(board, [side for side in contenders if side not in winners])
        if has_sued and (is_one_player or not board.foes(soviet)):
            board.end(soviet, "20.4", sued=True)

    def _sue(self, board: Board, sides: list[str]) -> bool:
        """Whether any did. The first may bring down the second."""
        beaten = [side for side in sides if level(board, side) <= bounds(board, side).sues]
        levels = {side: level(board, side) for side in beaten}
        for side in beaten:
            victory.sue(board, Sued(side=side, level=levels[side]))
        if beaten:
            self._sue(board, [side for side in sides if side not in beaten])
        return bool(beaten)


@dataclass(frozen=True)
class Condition:
    what: str
    count: int
    needed: int
    at_most: bool = False

    @property
    def is_met(self) -> bool:
        return self.count <= self.needed if self.at_most else self.count >= self.needed


def _soviet_units(board: Board, *sheets: str) -> int:
    """Mongolians are not Soviet units, though one under camouflage looks like one to the enemy."""
    units = board.land_units(board.side_for("Soviet"))
    if not board.predates(2):
        units = [unit for unit in units if board.nation(unit) != "MN"]
    return sum(board.ground.sheet_of(unit.place) in sheets for unit in units)


def _on(board: Board, sheet: str, hexes: list[str]) -> set[str]:
    return {hex_ for hex_ in hexes if board.ground.sheet_of(hex_) == sheet}


def _of_the_us(board: Board, side: str) -> list[Condition]:
    ground, taken = board.ground, victory.conquests(board, side)
    north_east = _on(board, "NE", taken)
    has_bonus = (
        _soviet_units(board, "NE") <= UNITS_ON_A_SHEET
        and len(north_east.intersection(ground.ports)) >= PORTS
        and len(north_east.intersection(ground.airbases)) >= AIRBASES
    )
    moscow, cities = victory.moscow(board), set(taken).intersection(ground.cities)
    return [
        Condition("cities", len(cities) + BONUS * has_bonus, CITIES),
        Condition("west", _soviet_units(board, "NW", "SW"), UNITS_IN_THE_WEST, at_most=True),
        Condition("moscow", len(moscow.intersection(taken)), len(moscow)),
    ]


def _of_china(board: Board, side: str) -> list[Condition]:
    cities = _on(board, "SE", board.ground.cities) & board.ground.within(["USSR"])
    held = sum(victory.has_captured(board, side, city) for city in cities)
    return [
        Condition("siberia", held, len(cities)),
        Condition("east", _soviet_units(board, "SE"), UNITS_ON_A_SHEET, at_most=True),
    ]


@cached
def conditions(board: Board) -> dict[str, list[Condition]]:
    """For each invader that is still in the war."""
    of = {"US": _of_the_us, "Chinese": _of_china}
    invaders = board.foes(board.side_for("Soviet"))
    return {side: of[board.alliance(side)](board, side) for side in invaders}


class Contemporary(fronts.LateStart):
    """20.0"""

    compulsion = waiting_rule = "20.2"

    def standing(self, board: Board) -> dict[str, object]:
        return tallies(board)

    def winner(self, board: Board) -> Outcome:
        """20.4: the last check has found no victor."""
        return board.side_for("Soviet"), {"outlasted": True}

    def start_of_turn(self, board: Board) -> Sequence[Step[Any]]:
        steps: list[Step[Any]] = [WeatherRoll()]
        if unrest.REVOLT_OPTION in board.options:  # the call is made before the weather is known
            steps.insert(0, unrest.CallToRevolt())
        if board.turn < reinforcements.FIRST_LEVY_TURN:
            return [*steps, untried.FirstDeal()]
        return [*steps, Cut(), reinforcements.DrawLots()]

    def before_replacements(self, board: Board, side: str) -> Sequence[Step[Any]]:
        is_due = board.turn >= reinforcements.FIRST_LEVY_TURN
        return [reinforcements.CallUp(side=side)] if is_due else []

    def end_of_turn(self, board: Board) -> Sequence[Step[Any]]:
        return [VictoryCheck()] if board.turn in board.charts.levels else []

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
        listed = conditions(board).items()
        return {"conditions": {s: [asdict(c) | {"met": c.is_met} for c in cs] for s, cs in listed}}

    def winner(self, board: Board) -> Outcome:
        soviet, facts = board.side_for("Soviet"), self.standing(board)
        winners = [side for side, own in conditions(board).items() if all(c.is_met for c in own)]
        if len(winners) == len(board.opposed(soviet)):
            return winners, facts
        if winners and victory.ONE_INVADER not in board.options:
            return winners, {**facts, "marginal": soviet}  # he places between the two
        return soviet, {**facts, "decisive": not winners}

    def start_of_turn(self, board: Board) -> Sequence[Step[Any]]:
        return [WeatherRoll(), Cut() if board.has_fog and board.turn > 1 else untried.FirstDeal()]

    def before_replacements(self, board: Board, side: str) -> Sequence[Step[Any]]:
        return [MixTheDead(side=side)] if board.has_fog else []

    def note_entry(self, board: Board, side: str, hexes: Sequence[str]) -> None:
        is_first = board.alliance(side) == "Soviet" and _KOREA_INVADED not in board.position.tracks
        if is_first and not board.ground.within(KOREA).isdisjoint(hexes):
            board.emit(KoreaInvaded(), "22.6", [events.track(_KOREA_INVADED, True)])

    def check_leaving(self, board: Board, leavers: Sequence[tuple[Unit, str]]) -> None:
        korea = board.ground.within(KOREA)
        if _KOREA_INVADED in board.position.tracks:
            return
        ours = [(unit, to) for unit, to in leavers if board.nation(unit) == "PRC"]
        if (gain := sum((to in korea) - (unit.place in korea) for unit, to in ours)) >= 0:
            return
        if (staying := len(garrison(board)) + gain) < GARRISON:
            message = f"this would leave {staying} Chinese land units in Korea"
            raise IllegalOrderError("22.6", message, f"{GARRISON} must stay until it is invaded")


def garrison(board: Board) -> list[Unit]:
    """22.6: the Chinese land units in Korea, for as long as some must stay there."""
    if not board.scenario.quotas or _KOREA_INVADED in board.position.tracks:
        return []
    korea, units = board.ground.within(KOREA), (u for s in board.sides for u in board.land_units(s))
    return [unit for unit in units if unit.place in korea and board.nation(unit) == "PRC"]


class MixTheDead(Action[Board]):
    """22.5: eliminated units go back to their untried side, and so do replacements."""

    name = "mix-the-dead"
    side: str

    def run(self, board: Board) -> None:
        dead = (unit for unit in board.position.at(ELIMINATED) if unit.side == self.side)
        untried.shuffle(board, dead, "22.5")
