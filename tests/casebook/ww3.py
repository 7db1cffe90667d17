"""The directives that only World War 3 has."""

import re
from collections import Counter

from pbm.engine import events, loop
from pbm.engine.position import Position, Unit
from pbm.games.ww3.game import WorldWar3
from pbm.games.ww3.model import counters, forces
from pbm.games.ww3.model.board import DUE, LOST, STOCK, Board, label
from pbm.games.ww3.model.counters import Mark
from pbm.games.ww3.rules import control, production, setup, supply
from pbm.games.ww3.rules.sequence import GameTurn
from pbm.games.ww3.rules.victory import Verdict
from tests.casebook import stage, table
from tests.casebook.directives import CaseError, directive, same

_FORCES = r"((?:\d+x)?[A-Z][\w-]*(?: (?:\d+x)?[A-Z][\w-]*)*)"
_FIGHTS = ("battle", "sea-fight", "counterattack", "transit-attack")
_DEPLETED = {"SAD": "SA", "ASWD": "ASW", "SSBND": "SSBN"}


class Stage(stage.Stage):
    """Without a `start` line the scenario begins as shipped. With one, it has only these units."""

    def __init__(self) -> None:
        super().__init__()
        self._forces: list[tuple[str, str | None]] = []
        self._joined: list[events.Change] = []
        self._captured: list[tuple[str, str]] = []
        self._start: tuple[str | None, ...] = ()

    @directive(r"land (\D+) HEXES[ with (.+)]")
    def land(self, country: str, where: str, features: str | None) -> None:
        known = tuple(self._known("features", word) for word in (features or "").split())
        self._change(where, terrain="clear", country=country, features=known)

    @directive(f"units {_FORCES}(?: running (snort|fast))?")
    def units(self, names: str, mode: str | None) -> None:
        self._forces += [(name, mode) for name in names.split()]

    @directive("nation WORD joined WORD on turn NUMBER")
    def joined(self, nation: str, side: str, turn: str) -> None:
        self._joined.append(events.track(f"joined:{nation}", [side, int(turn)]))

    @directive("captured HEXES by WORD")
    def captured(self, where: str, side: str) -> None:
        self._captured += [(side, hex_) for hex_ in self.on_map(where)]

    @directive(r"start (?:verdict|turn NUMBER(?:, WORD (naval|land|production))?)")
    def start(self, *moment: str | None) -> None:
        self._start = moment
        self.amend({"forces": [], "added": []})

    def position(self, game: WorldWar3) -> Position:
        if not self._start:
            if self._forces or self._joined or self._captured or self._standing:
                raise CaseError("a case that gives a position needs a `start` line")
            return super().position(game)
        board = game.play(Position())
        game.start(board)
        board.change(*self._joined)
        setup.Deployment().run(board)
        for side, hex_ in self._captured:
            control.occupy(board, side, hex_)
        for name, mode in self._forces:
            _create(board, name, mode)
        control.settle_countries(board)
        self.file_standing_orders(game, board)
        _wind_on(board, *self._start)
        return board.position


def _create(board: Board, name: str, mode: str | None) -> None:
    force = forces.parse(name)
    nation, _, face = force.label.partition("-")
    is_place = force.place in (*board.map.hexes, DUE, STOCK, LOST)
    if not is_place or not forces.read_label(board.scenario.nations, nation, face):
        raise CaseError(f"there can be no {name}")
    side, kind = board.side_of(nation), _DEPLETED.get(face, face or counters.LAND)
    before = set(board.position.units)
    places = [force.place] * (force.count or 1)
    board.change(*production.new_units(board, side, nation, kind, places))
    units = board.surviving(sorted(board.position.units.keys() - before))
    board.mark(units, Mark.DEPLETED, face in _DEPLETED or None)
    board.mark(units, Mark.MODE, mode)
    if kind in counters.TROOPS and force.place in board.map.hexes:
        control.occupy(board, side, force.place)


def _wind_on(board: Board, turn: str | None, side: str | None, letter: str | None) -> None:
    """Let the game lay out its own sequence of play, and drop the steps that are past."""
    last_turn = int(turn) - 1 if turn else board.scenario.last_turn
    board.change(events.track("turn", last_turn))
    board.next_steps = [GameTurn() if turn else Verdict()]
    if letter:
        board.next_steps.pop().run(board)
        while board.next_steps[0].name != letter or side not in board.next_steps[0].sides:
            del board.next_steps[0]
    loop.finish_step(board, pop=False)


class Table(table.Table):
    def rig(self, result: str) -> tuple[WorldWar3, int]:
        """`L2` is a loss of two, and `L2D` also depletes."""
        if not re.fullmatch(r"L\d+D?", result):
            return super().rig(result)
        return self.rigged(result.removeprefix("L"), "combat", "naval-combat")

    def _named(self, name: str) -> list[Unit]:
        if not (units := forces.grouped(self.position.units.values()).get(name)):
            raise CaseError(f"there is no {name}")
        return units

    @directive(f"expect WORD holds (?:nothing|{_FORCES})")
    def holds(self, place: str, listed: str | None) -> None:
        """All that is there, named without the place."""
        wanted = (forces.parse(f"{name}-{place}") for name in (listed or "").split())
        found = Counter(map(label, self.position.at(place)))
        same(dict(found), {force.label: force.count or 1 for force in wanted})

    @directive(rf"expect ({'|'.join(_FIGHTS)}) (\d+ to \d+(?:, \d+ to \d+)*)")
    def fights(self, kind: str, sums: str) -> None:
        """Every fight of that kind since the last letter."""
        found = ("{attack} to {defense}".format(**event.facts) for event in self.happened(kind))
        same(", ".join(found), sums)

    @directive("expect UNITS (un)?supplied")
    def supplied(self, names: str, no: str | None) -> None:
        for name in names.split():
            same((name, set(map(self._is_supplied, self._named(name)))), (name, {not no}))

    def _is_supplied(self, unit: Unit) -> bool:
        if counters.kind(unit) in counters.NAVAL:
            return Mark.ADRIFT not in unit.marks
        return supply.is_supplied(self.board, unit)

    @directive("expect WORD has NUMBER points")
    def points(self, side: str, number: str) -> None:
        same(production.points_of(self.board, side), int(number))

    @directive("expect UNITS on side WORD")
    def allegiance(self, nations: str, side: str) -> None:
        same([code for code in nations.split() if self.board.side_of(code) != side], [])
        units = (u for u in self.position.units.values() if counters.nation(u) in nations.split())
        same({unit.side for unit in units} - {side}, set())
