"""The directives that only classic games have."""

import re
import tomllib

from pbm.engine import events, loop
from pbm.engine.grid.hexmap import HexMap
from pbm.engine.grid.numbering import Numbering
from pbm.engine.position import Position
from pbm.engine.world import Chart, World
from pbm.games.classic.game import Classic
from pbm.games.classic.model.board import Mark
from pbm.games.classic.rules.sequence import GameTurn
from pbm.worlds.gamebox.importing import presets
from tests.casebook import stage, table
from tests.casebook.directives import directive, same
from tests.casebook.stage import with_chart, with_row

_COLUMNS = "side", "type", "attack", "reduced attack", "movement", "range", "start", "turn"


def preset_world(name: str) -> World:
    """Red moves first. It has neither hexes nor counters."""
    text = presets()[f"classic/{name}".removesuffix("/template")].read_text("utf-8")
    rules = tomllib.loads(text.replace("the-first-side", "red").replace("the-second-side", "blue"))
    words = {
        table: dict.fromkeys(rules.get(table, ())) for table in ("terrain", "features", "hexsides")
    }
    return World(
        id=f"classic/{name}",
        title=name,
        source="owner",
        briefing="",
        sides=("red", "blue"),
        map=HexMap(title="", source="owner", numbering=Numbering(), hexes={}, drawing=words),
        charts=(Chart(name="counters", title="", corner="counter", columns=_COLUMNS, rows=()),),
        scenario=rules,
    )


class Stage(stage.Stage):
    def __init__(self) -> None:
        super().__init__()
        self._start: tuple[str, ...] = ()

    @directive("preset WORD")
    def preset(self, name: str) -> None:
        self.base = preset_world(name)
        self.blank_map("clear", "0101-1010")
        if name == "steps":  # which names a capital and cities
            self.feature("capital", "1010")
            self.feature("city", "1001")

    @directive(r"unit UNITS (\d+)(?:/(\d+))?((?: [a-z]+ \w+)*) at (.+)")
    def unit(self, names: str, full: str, reduced: str | None, more: str, start: str) -> None:
        cells: dict[str, object] = {"attack": full, "movement": 4, "start": start}
        cells |= {"reduced attack": reduced} if reduced else {}
        cells |= dict(re.findall(r"(\w+) (\w+)", more))
        for name in names.split():
            side = {"side": "blue" if name.startswith("B") else "red"}
            self.base = with_chart(
                self.base, with_row(self.base.chart("counters"), name, cells | side)
            )

    @directive("start turn NUMBER, WORD WORD")
    def start(self, *moment: str) -> None:
        self._start = moment

    def position(self, game: Classic) -> Position:
        if not self._start:
            return super().position(game)
        (turn, side, phase), board = self._start, game.play(Position())
        game.start(board)
        board.next_steps[:] = [GameTurn()]
        board.change(events.track("turn", int(turn) - 1))
        loop.finish_step(board, pop=False)
        for field, wanted in (("side", side), ("step", phase)):
            game.next_step(board.position).run(board)
            loop.finish_step(board)
            while board.position.steps[-1].get(field) != wanted:
                board.position.steps.pop()
        self.file_standing_orders(game, board)
        return board.position


class Table(table.Table):
    @directive(r"expect battle (\S+) to (\S+) at (.+) gives (\S+)")
    def battle(self, *wanted: str) -> None:
        (facts,) = (event.facts for event in self.happened("battle"))
        same(tuple(str(facts[name]) for name in ("attack", "defense", "column", "result")), wanted)

    @directive("expect UNITS (reduced|unreduced)")
    def reduced(self, names: str, state: str) -> None:
        for name in names.split():
            same(Mark.REDUCED in self.position.units[name].marks, state == "reduced")

    @directive(r"expect WORD has (\S+) points")
    def points(self, side: str, points: str) -> None:
        same(str(self.game.summary(self.board)["points"][side]), points)
