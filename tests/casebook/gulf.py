"""The directives that only The Third World War: Persian Gulf has."""

import json
from collections.abc import Iterator

from pbm.engine import dealer, events, loop
from pbm.engine.position import Position, Unit
from pbm.engine.steps import Step
from pbm.engine.world import World
from pbm.games.gulf.game import Gulf
from pbm.games.gulf.model.board import WAITING, Board, Mark, disruptions_of
from pbm.games.gulf.model.charts import AIR_RESULTS, ASSAULT_RESULTS, result_of
from pbm.games.gulf.model.counters import MISSIONS
from pbm.games.gulf.model.scenario import NATO, NEUTRAL, PACT
from pbm.games.gulf.rules import isolation, victory, zones
from pbm.games.gulf.rules.air import theaters
from pbm.games.gulf.rules.diplomacy import nations
from pbm.games.gulf.rules.sequence import GameTurn, Hostilities
from tests.casebook import stage, table
from tests.casebook.directives import CaseError, among, directive, hexes, same
from tests.casebook.stage import SEAL, with_chart, with_row
from tests.casebook.table import RIGGED_DIE

_BOXES = "(available|superiority|flown|shot down|grounded)"
_HEADING = r'([A-Z][^"]*?)'
_RATING = r"(\dw?)"
_EUROPEAN = ("wilderness", "arctic", "strait")
"""What the rules know, and the key of the shipped map lacks."""
_COLUMNS_FOR = {
    **dict.fromkeys(ASSAULT_RESULTS, ("airborne assault",)),
    **dict.fromkeys(("clear", "poor"), ("first",)),
    **dict.fromkeys(("overcast", "storms", "severe storms"), ("second",)),
}


def _value(text: str | None) -> events.Json:
    """JSON, or else a bare word."""
    try:
        return json.loads(text or "true")
    except ValueError:
        return text


class Stage(stage.Stage):
    """Without a `start` line the scenario begins as shipped. With one, it has only these units."""

    def __init__(self) -> None:
        super().__init__()
        self._rows: dict[str, dict[str, dict[str, object]]] = {"units": {}, "aircraft": {}}
        self._places: dict[str, str] = {}
        self._marks: list[events.Change] = []
        self._facts: list[events.Change] = []
        self._start: tuple[str | None, ...] = ()

    def _known(self, table: str, word: str) -> str:
        is_extra = word in _EUROPEAN or word.startswith("zone-")
        return word if is_extra else super()._known(table, word)

    @directive(r"land (\D+) HEXES[ with (.+)]")
    def land(self, country: str, where: str, features: str | None) -> None:
        self._change(where, terrain="clear", country=country)
        for feature in (features or "").split():
            self.feature(feature, where)

    @directive("theater WORD HEXES")
    def theater(self, name: str, where: str) -> None:
        known = {key: each["feature"] for key, each in self.base.scenario["theaters"].items()}
        for number in self.on_map(where):
            others = (f for f in self._hexes[number].features if f not in known.values())
            self._change(number, features=(*others, known[name]))

    @directive("row WORD: (.+)")
    def row(self, name: str, line: str) -> None:
        chart, (title, *values) = self.base.chart(name), (v.strip() for v in line.split(","))
        cells = {column: v for column, v in zip(chart.columns, values, strict=False) if v}
        blank = tuple(
            r.model_copy(update={"cells": {}}) if r.name == title else r for r in chart.rows
        )
        chart = with_row(chart.model_copy(update={"rows": blank}), title, cells)
        self.base = with_chart(self.base, chart)

    def _add(self, chart: str, names: str, place: str, extras: str | None, cells: dict) -> None:
        more = dict(extra.split(" ", 1) for extra in extras.split(", ")) if extras else {}
        if strays := more.keys() - set(self.base.chart(chart).columns):
            raise CaseError(f"{chart}.csv has no column {min(strays)}")
        for name in names.split():
            self._rows[chart][name] = {"nation": name.partition("-")[0], **cells, **more}
            self._places[name] = place

    @directive(r"unit UNITS ([a-z][a-z -]*)(?: \((\d+)\))? (\d+)-(\d+)-(\d+) at WORD[ with (.+)]")
    def unit(self, names: str, kind: str, points: str | None, *rest: str) -> None:
        attack, defense, proficiency, place, extras = rest
        cells = {"attack": attack, "defense": defense, "proficiency": proficiency}
        self._add("units", names, place, extras, {"type": kind, "points": points or 1, **cells})

    @directive(r"mountain counter UNITS (\d+)-(\d+)-(\d+)")
    def mountain_counter(self, names: str, attack: str, defense: str, proficiency: str) -> None:
        cells = {"attack": attack, "defense": defense, "proficiency": proficiency}
        for name in names.split():
            row = {**self._rows["units"][name], "type": "mountain", **cells}
            self._rows["units"][f"{name} mountain"] = row

    @directive(f"air UNITS {_RATING}-{_RATING}-{_RATING} WORD at WORD[ with (.+)]")
    def air(self, names: str, *rest: str) -> None:
        *ratings, reach, place, extras = rest
        known = list(self.base.scenario["theaters"])
        cells = {"model": "aircraft", "range": reach, "maintenance": 6}
        cells |= {"start": place if place in known else known[0]}
        self._add(
            "aircraft", names, place, extras, cells | dict(zip(MISSIONS, ratings, strict=True))
        )

    @directive("unit UNITS at WORD")
    def moved(self, names: str, place: str) -> None:
        self._places |= dict.fromkeys(among(names, self._places), place)

    @directive("UNITS marked WORD[ = (.+)]")
    def marked(self, names: str, mark: str, value: str | None) -> None:
        self._marks += [
            events.mark(name, mark, _value(value)) for name in among(names, self._places)
        ]

    @directive("UNITS disrupted NUMBER")
    def disrupted(self, names: str, level: str) -> None:
        self.marked(names, Mark.DISRUPTED, level)

    @directive(f"UNITS in box {_BOXES}[ of WORD]")
    def boxed(self, names: str, box: str, theater: str | None) -> None:
        self.marked(names, Mark.BOX, "null" if box == theaters.AVAILABLE else box)
        for name in names.split() if box == theaters.SUPERIORITY else ():
            self.marked(name, Mark.PATROL, theater or self._places[name])

    @directive("UNITS on side WORD")
    def handed_over(self, names: str, side: str) -> None:
        self._marks += [events.side(name, side) for name in among(names, self._places)]

    @directive("track (.+?) = (.+)")
    def track(self, name: str, value: str) -> None:
        self._facts.append(events.track(name, _value(value)))

    @directive("secret WORD (.+?) = (.+)")
    def secret(self, owner: str, name: str, value: str) -> None:
        self._facts.append(events.secret(owner, name, _value(value)))

    @directive("chit WORD is NUMBER")
    def chit(self, nation: str, number: str) -> None:
        self.secret(dealer.DEALER, f"chit:{nation}", number)

    @directive("nation UNITS joined WORD[ on turn NUMBER]")
    def joined(self, nations: str, side: str, turn: str | None) -> None:
        for nation in nations.split():
            self.track(f"side:{nation}", side)
            self.track(f"when:joining:{nation}", turn or "0")

    @directive("WORD played (alert|invade|mobilization) on turn NUMBER")
    def played(self, side: str, card: str, turn: str) -> None:
        self.track(f"when:{card}:{side}", turn)

    @directive("weather (overcast|storms|severe storms) in WORD")
    def weather(self, sky: str, theater: str) -> None:
        self.track(f"weather:{theater}", sky)

    @directive("captured HEXES by WORD")
    def captured(self, where: str, side: str) -> None:
        self._facts += [events.track(f"held:{hex_}", [side, 0]) for hex_ in self.on_map(where)]

    @directive("start (?:verdict|turn NUMBER(?:, WORD[ WORD])?)")
    def start(self, *moment: str | None) -> None:
        self._start = moment

    def world(self) -> World:
        known = {name: each["feature"] for name, each in self.base.scenario["theaters"].items()}
        for number, hex_ in list(self._hexes.items()):
            if set(known.values()).isdisjoint(hex_.features):
                self.theater(next(iter(known)), number)
        for name, rows in self._rows.items() if self._start else ():
            chart = self.base.chart(name).model_copy(update={"rows": ()})
            for title, cells in rows.items():
                chart = with_row(chart, title, cells)
            self.base = with_chart(self.base, chart)
        return super().world()

    def position(self, game: Gulf) -> Position:
        if not self._start:
            if self._places or self._facts or self._standing:
                raise CaseError("a case that gives a position needs a `start` line")
            return super().position(game)
        board = game.play(Position())
        dealer.commit(board, SEAL)
        board.change(events.track("dealt", True), *self._facts)
        board.change(*self._musters(board), *self._marks)
        _garrison(board)
        self.file_standing_orders(game, board)
        _wind_on(board, *self._start)
        return board.position

    def _musters(self, board: Board) -> Iterator[events.Change]:
        for name, place in self._places.items():
            if place.isdigit():
                self.on_map(place)
            code = name.partition("-")[0]
            is_asleep = board.scenario.nations[code].is_dormant and not board.track(f"side:{code}")
            yield events.create(name, NEUTRAL if is_asleep else board.side_of(code), name, place)


def _garrison(board: Board) -> None:
    """Units hold the towns that they stand in."""
    for side in (PACT, NATO):
        for hex_ in sorted(board.hexes_of(side) & board.ground.prizes):
            if board.holder(hex_) != side:
                board.set_track(f"held:{hex_}", [side, 0])


def _is_wanted(step: Step, name: str, which: str | None) -> bool:
    fields = (getattr(step, "side", ""), getattr(step, "number", ""), *getattr(step, "sides", ()))
    return step.name == name and which in (None, *map(str, fields))


def _wind_on(board: Board, turn: str | None, name: str | None, which: str | None) -> None:
    """Let the game lay out its own sequence of play, and drop the steps that are past."""
    board.next_steps = [GameTurn() if turn else victory.Verdict()]
    if turn:
        board.set_track("turn", int(turn) - 1)
    if name:
        board.next_steps.pop().run(board)
    while name and not _is_wanted(board.next_steps[0], name, which):
        past, *rest = board.next_steps
        board.next_steps = []
        if isinstance(past, Hostilities):
            for side in (PACT, NATO):
                nations.activate(board, side)
            past.run(board)
        board.then(*rest)
        if not board.next_steps:
            raise CaseError(f"a turn has no step {name} {which or ''}")
    loop.finish_step(board, pop=False)


class Table(table.Table):
    def rig(self, result: str) -> tuple[Gulf, int]:
        """A cell of the combat, air or weather tables: `D/3DR`, `EX`, `SH`, `severe-storms`."""
        world, result = self.world, result.replace("-storms", " storms")
        for name in ("combat", "air-combat", "air-defense", "weather"):
            chart = world.chart(name)
            cells = {c: result for c in chart.columns if _may_hold(name, c, result)}
            for row in chart.rows:
                chart = with_row(chart, row.name, cells)
            world = with_chart(world, chart)
        if not (_is_combat_result(result) or result in (*AIR_RESULTS, *_COLUMNS_FOR)):
            return super().rig(result)
        return Gulf(world), RIGGED_DIE

    @directive(f"expect refused(?: {_HEADING})?[ on line NUMBER][ QUOTE]")
    def refused(self, rule: str | None, line: str | None, words: str | None) -> None:
        super().refused(rule, line, words)

    def _due(self) -> str:
        due = super()._due()
        return f"both {due.split()[-1]}" if ", " in due else due

    def _named(self, names: str) -> list[Unit]:
        return [self.position.units[name] for name in among(names, self.position.units)]

    def _all_have(self, names: str, found, expected: object) -> None:
        units = self._named(names)
        same({unit.id: found(unit) for unit in units}, {unit.id: expected for unit in units})

    @directive("expect UNITS at WORD")
    def at(self, names: str, place: str) -> None:
        self._all_have(names, lambda unit: unit.place, place)

    @directive("expect NUMBER of UNITS (?:at|in box) (.+)")
    def some(self, count: str, names: str, where: str) -> None:
        def place(unit: Unit) -> tuple[str, ...]:
            is_based = unit.place in self.board.scenario.theaters
            return (unit.place, theaters.box(unit)) if is_based else (unit.place,)

        same(sum(where in place(unit) for unit in self._named(names)), int(count))

    @directive(r"expect UNITS (?:is|are) (.+ \d+w?-\d+w?-\d+w?)")
    def counter(self, names: str, printed: str) -> None:
        super().counter(names, printed)

    @directive("expect UNITS (eliminated|removed)")
    def lost(self, names: str, place: str) -> None:
        self.at(names, place)

    @directive("expect UNITS disrupted NUMBER")
    def disrupted(self, names: str, level: str) -> None:
        self._all_have(names, lambda unit: unit.place in (WAITING, *self.board.map.hexes), True)
        self._all_have(names, disruptions_of, int(level))

    @directive("expect UNITS (not )?isolated")
    def isolated(self, names: str, no: str | None) -> None:
        self._all_have(names, lambda unit: isolation.is_isolated(self.board, unit), not no)

    @directive("expect HEXES (not )?cut off from WORD")
    def cut_off(self, where: str, no: str | None, side: str) -> None:
        same({isolation.is_cut_off(self.board, side, hex_) for hex_ in hexes(where)}, {not no})

    @directive("expect HEXES in (standard|airmobile|no) zone of WORD")
    def zone(self, where: str, kind: str, side: str) -> None:
        covered = zones.of_side(self.board, side)
        found = {hex_: covered.get(hex_, "no").split()[0] for hex_ in hexes(where)}
        same(found, dict.fromkeys(hexes(where), kind))

    @directive("expect UNITS (not )?marked WORD[ = (.+)]")
    def marked(self, names: str, no: str | None, mark: str, value: str | None) -> None:
        self._all_have(names, lambda unit: unit.marks.get(mark), None if no else _value(value))

    @directive(f"expect UNITS in box {_BOXES}")
    def boxed(self, names: str, box: str) -> None:
        self._all_have(names, lambda unit: unit.place in self.board.scenario.theaters, True)
        self._all_have(names, theaters.box, box)

    @directive("expect UNITS on side WORD")
    def allegiance(self, names: str, side: str) -> None:
        self._all_have(names, lambda unit: unit.side, side)

    @directive("expect track (.+?) = (.+)")
    def track(self, name: str, value: str) -> None:
        same(self.board.track(name), _value(value))

    @directive("expect secret WORD (.+?) = (.+)")
    def secret(self, owner: str, name: str, value: str) -> None:
        same(self.board.secret(owner, name), _value(value))

    @directive(r"expect battle (\S+) to (\S+) at (\S+)")
    def battle(self, attack: str, defense: str, column: str) -> None:
        """The last one since the last letter."""
        battles = self.happened("battle")
        assert battles, "there was no battle"
        found = "{attack} to {defense} at {column}".format(**battles[-1].facts)
        same(found, f"{attack} to {defense} at {column}")

    @directive(r"expect (-?[\d.]+) victory points")
    def victory_points(self, number: str) -> None:
        same(float(victory.points(self.board)), float(number))


def _is_combat_result(text: str) -> bool:
    try:
        result_of(text)
    except ValueError:
        return False
    return True


def _may_hold(chart: str, column: str, result: str) -> bool:
    if chart == "combat":
        return _is_combat_result(result)
    if any(column in columns for columns in _COLUMNS_FOR.values()):
        return column in _COLUMNS_FOR.get(result, ())
    return result in AIR_RESULTS
