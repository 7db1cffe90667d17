"""The directives that build a case's world, in any game."""

import tomllib
from functools import cache
from itertools import pairwise
from typing import Any

from pbm.engine import loop, standing
from pbm.engine.dealer import Seal
from pbm.engine.game import Game
from pbm.engine.grid.hexmap import Hex, HexMap
from pbm.engine.play import Play
from pbm.engine.position import Position
from pbm.engine.world import Cell, Chart, Row, World
from pbm.letters.reader import read_letter
from pbm.worlds.catalogue import load_world
from tests.casebook.directives import CaseError, directive, hexes, same

_shipped = cache(load_world)

SEAL = Seal.of("casebook")


def enveloped(side: str, number: int, orders: str) -> str:
    return f"game case\nside {side}\nletter {number}\n{orders}\nend"


def with_chart(world: World, chart: Chart) -> World:
    charts = tuple(chart if old.name == chart.name else old for old in world.charts)
    return world.model_copy(update={"charts": charts})


def with_row(chart: Chart, name: str, values: dict[str, object]) -> Chart:
    """The chart with these cells changed, or with a new row."""
    rows = {row.name: row.cells for row in chart.rows}
    cells = {column: Cell(value=str(value), source="owner") for column, value in values.items()}
    rows[name] = {**rows.get(name, {}), **cells}
    return chart.model_copy(update={"rows": tuple(Row(name=n, cells=c) for n, c in rows.items())})


def _merged(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    nested = {k: _merged(old.get(k, {}), v) for k, v in new.items() if isinstance(v, dict)}
    return {**old, **new, **nested}


class Stage:
    """A game's subclass adds the directives that place units and say whose phase it is."""

    def __init__(self) -> None:
        self._standing: list[tuple[str, str]] = []

    def world(self) -> World:
        plan = self.base.map
        hexmap = HexMap(
            title=plan.title,
            source=plan.source,
            numbering=plan.numbering,
            hexes=self._hexes,
            hexsides=self._hexsides,
            sheets=plan.sheets,
            girth=plan.girth,
        )
        for pair in self._hexsides:
            if hexmap.distance(*pair.split()) != 1:
                raise CaseError(f"{pair} are not neighbours")
        return self.base.model_copy(update={"map": hexmap})

    def position(self, game: Game[Any]) -> Position:
        play = loop.begin(game, SEAL if game.has_secret_draws else None)
        return loop.conclude(game, Position(), play).position

    @directive("scenario WORD")
    def scenario(self, name: str) -> None:
        self.base = _shipped(name)
        self._hexes, self._hexsides = dict(self.base.map.hexes), dict(self.base.map.hexsides)

    @directive("option WORD")
    def option(self, name: str) -> None:
        options = (*self.base.options, name)
        _shipped(self.base.id, options=options)  # refuses one that the scenario lacks
        self.base = self.base.model_copy(update={"options": options})

    @directive(r"town (\D+) HEXES")
    def town(self, name: str, where: str) -> None:
        self._change(where, name=name)

    @directive("map WORD HEXES")
    def blank_map(self, terrain: str, where: str) -> None:
        self._hexes = dict.fromkeys(hexes(where), Hex(terrain=self._known("terrain", terrain)))
        self._hexsides = {}

    @directive("terrain WORD HEXES")
    def terrain(self, terrain: str, where: str) -> None:
        self._change(where, terrain=self._known("terrain", terrain))

    @directive(r"country (\D+) HEXES")
    def country(self, country: str, where: str) -> None:
        self._change(where, country=country)

    @directive("feature WORD HEXES")
    def feature(self, feature: str, where: str) -> None:
        for number in self.on_map(where):
            features = (*self._hexes[number].features, self._known("features", feature))
            self._change(number, features=features)

    @directive("hexside WORD HEXES")
    def hexside(self, feature: str, chain: str) -> None:
        for ends in pairwise(self.on_map(chain)):
            pair = " ".join(sorted(ends))
            self._hexsides[pair] = (*self._hexsides.get(pair, ()), self._known("hexsides", feature))

    @directive("chart WORD: (.+), (.+) = (.+)")
    def cell(self, name: str, row: str, column: str, value: str) -> None:
        chart = self.base.chart(name)
        if column not in chart.columns or row not in (r.name for r in chart.rows):
            raise CaseError("the chart has no such cell")
        self.base = with_chart(self.base, with_row(chart, row, {column: value}))

    @directive("setting (.+)")
    def setting(self, toml: str) -> None:
        self.amend(tomllib.loads(toml))

    @directive(r"WORD has filed\s(.+)")
    def filed(self, side: str, orders: str) -> None:
        self._standing.append((side, orders))

    def file_standing_orders(self, game: Game[Any], play: Play) -> None:
        for side, orders in self._standing:
            reading = read_letter(enveloped(side, 1, orders), game, play.position)
            standing.file_orders(game, play, side, reading.letter.standing)
            same([*reading.faults, *play.faults], [])

    def amend(self, settings: dict[str, Any]) -> None:
        self.base = self.base.model_copy(update={"scenario": _merged(self.base.scenario, settings)})

    def on_map(self, where: str) -> list[str]:
        if strays := [number for number in hexes(where) if number not in self._hexes]:
            raise CaseError(f"{strays[0]} is not on the map")
        return hexes(where)

    def _change(self, where: str, **fields: object) -> None:
        for number in self.on_map(where):
            self._hexes[number] = self._hexes[number].model_copy(update=fields)

    def _known(self, table: str, word: str) -> str:
        if word not in self.base.map.drawing[table]:
            raise CaseError(f"the map's key has no '{word}'")
        return word
