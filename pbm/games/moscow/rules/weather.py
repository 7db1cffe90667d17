"""17.0 Weather. Only the campaigns have any, and it stays on the map."""

from collections.abc import Sequence

from pbm.engine import events
from pbm.engine.grid.paths import spread
from pbm.engine.letter import IllegalOrderError
from pbm.engine.play import cached
from pbm.engine.position import Unit
from pbm.engine.steps import DiceStep, Roll
from pbm.games.moscow.model.board import Board
from pbm.games.moscow.model.charts import Forecast
from pbm.games.moscow.model.events import Weather

LONGEST_ADVANCE_IN_RAIN = 2  # 17.21

_TRACK = "weather"


def forecast(board: Board) -> Forecast:
    now: Forecast = board.position.tracks.get(_TRACK, {})
    return now


def at(board: Board, place: str) -> Sequence[str]:
    if now := forecast(board):
        return now.get(board.ground.weather_area.get(place, ""), ())
    return ()


def is_frozen(board: Board, hex_: str) -> bool:
    return any(kind in ("snow", "freeze") for kind in at(board, hex_))


def going(board: Board, hex_: str) -> int:
    """17.12, 17.21: what the cost of entering a hex is multiplied by, roads in rain apart."""
    return 2 if any(kind in ("rain", "snow") for kind in at(board, hex_)) else 1


def costs_from(board: Board, here: str, *, mechanized: bool) -> dict[str, int]:
    """The terrain cost of each way out of a hex, by the weather in the hex entered (17.12)."""
    costs = board.ground.costs_from(here, mechanized=mechanized)
    if not forecast(board):
        return costs
    return {
        there: _cost(board, here, there, mechanized) if at(board, there) else cost
        for there, cost in costs.items()
    }


def _cost(board: Board, here: str, there: str, mechanized: bool) -> int:
    ground = board.ground
    cost = ground.across(here, there, mechanized, frozen=is_frozen(board, there))
    cost *= going(board, there)
    if "snow" in at(board, there):
        return cost
    return ground.by_road_if_less(here, there, mechanized, cost)


def rail_cost(board: Board, hex_: str) -> int:
    return 2 if "snow" in at(board, hex_) else 1


def advance_within(board: Board, trail: Sequence[str]) -> int:
    """How much of a path of retreat can be followed. Rain anywhere on the way shortens it."""
    is_wet = any("rain" in at(board, hex_) for hex_ in trail)
    return LONGEST_ADVANCE_IN_RAIN if is_wet else len(trail)


def grounding(board: Board, unit: Unit, hex_: str) -> str:
    """17.21: limited weather aircraft need a clear sky all the way from base to target."""
    counter = board.counter(unit)
    if not (counter.limited_weather and forecast(board)):
        return ""
    for place in (unit.place, hex_):
        if bad := _overcast(board, place):
            return f"{unit.id} is a limited weather aircraft, and {place} has {bad[0]}"
    if board.predates(2) or unit.place not in board.map.hexes:
        return ""
    if hex_ not in _clear_skies(board, unit.place, counter.range):
        return f"{unit.id} is a limited weather aircraft, and has no clear way to {hex_} in range"
    return ""


def _overcast(board: Board, place: str) -> list[str]:
    return [kind for kind in at(board, place) if kind != "freeze"]


@cached
def _clear_skies(board: Board, base: str, reach: int) -> dict[str, int]:
    def onward(here: str) -> list[str]:
        return [there for there in board.map.neighbours[here] if not _overcast(board, there)]

    return spread([base], onward, reach)


def check_can_fly(board: Board, unit: Unit, hex_: str) -> None:
    if why := grounding(board, unit, hex_):
        raise IllegalOrderError("17.21", why, "leave it out; it can still ferry")


class WeatherRoll(DiceStep[Board]):
    """17.0: two dice, at the very beginning of the game-turn."""

    name = "weather-roll"
    first: int = 0
    """The first die, once it is known."""
    first_roll: int = 0

    def purpose(self) -> str:
        return f"weather, {'second' if self.first else 'first'} die"

    def resolve(self, board: Board, roll: Roll) -> bool:
        if self.first:
            _set_in(board, (self.first, roll.die), (self.first_roll, roll.number))
        else:
            board.then(WeatherRoll(first=roll.die, first_roll=roll.number))
        return True

    def rehearse(self, board: Board) -> None:
        board.change(events.track(_TRACK, None), rule="17.0")


def _set_in(board: Board, dice: tuple[int, int], rolls: tuple[int, int]) -> None:
    charts = board.charts.weather
    assert charts, "only a scenario with the charts rolls for weather"
    added = charts.additions[board.turn]
    told, cell = charts.cells[dice[0] + added[0], dice[1] + added[1]]
    snowbound = {area for area, kinds in forecast(board).items() if "snow" in kinds}
    now = {a: ["snow"] if a in snowbound and "freeze" in k else k for a, k in told.items()}
    source = "stand-in" if board.turn in charts.stand_in_turns else cell.source
    event = Weather(
        turn=board.turn, rolls=rolls, added=added, cell=cell.value, source=source, areas=now
    )
    board.emit(event, "17.2", [events.track(_TRACK, now or None)])  # 17.11: until the next roll
