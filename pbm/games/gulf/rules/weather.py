"""Weather."""

from pbm.engine import events
from pbm.engine.steps import Roll
from pbm.games.gulf.model import events as told
from pbm.games.gulf.model.board import Board
from pbm.games.gulf.model.counters import Rating
from pbm.games.gulf.rules.advantage import Throw

CLEAR, OVERCAST, STORMS, SEVERE = "clear", "overcast", "storms", "severe storms"
POOR = "poor"
"""It calls for a second roll."""
HIGHEST_TURNED_BACK = 3


def in_theater(board: Board, theater: str) -> str:
    return str(board.track(f"weather:{theater}", CLEAR))


def at(board: Board, hex_: str) -> str:
    return in_theater(board, board.ground.theater[hex_])


def rating_in(board: Board, theater: str, rating: Rating) -> int:
    sky = in_theater(board, theater)
    if sky == SEVERE or (sky == STORMS and not rating.is_all_weather):
        return 0
    return rating.value // 2 if sky == OVERCAST and not rating.is_all_weather else rating.value


class WeatherRoll(Throw):
    name, topic = "weather-roll", "weather"
    label = "weather in {theater}, {column} roll"

    theater: str
    column: str = "first"

    def settle(self, board: Board, roll: Roll) -> None:
        cell = board.charts.weather[self.column][roll.die - 1]
        is_mild = board.scenario.theaters[self.theater].is_mild
        sky = OVERCAST if cell.value == POOR and is_mild else cell.value
        changes = [] if sky == POOR else [events.track(f"weather:{self.theater}", sky)]
        event = told.Weather(theater=self.theater, result=sky, source=cell.source, roll=roll.number)
        board.emit(event, "Weather", changes)
        if sky == POOR:
            board.then(WeatherRoll(theater=self.theater, column="second"))
