"""The directives that only Objective: Moscow has."""

import re
from dataclasses import dataclass
from fractions import Fraction

from pbm.engine import events, loop
from pbm.engine.position import Position
from pbm.engine.world import World
from pbm.games.moscow.board import ELIMINATED, WAITING, Board
from pbm.games.moscow.charts import RESULTS
from pbm.games.moscow.game import Moscow
from pbm.games.moscow.scenario import NEUTRAL, Scenario
from pbm.games.moscow.sequence import GameTurn
from tests.casebook import stage, table
from tests.casebook.directives import CaseError, directive
from tests.casebook.stage import with_chart, with_row
from tests.casebook.table import same

_RIGGED_DIE = 6
_ARRIVAL = {"turn", "at", "via"}


@dataclass(frozen=True)
class Piece:
    side: str
    counter: str
    arrival: dict[str, object]
    place: str
    marks: dict[str, object]


class Stage(stage.Stage):
    """Without a `start` line the scenario begins as shipped. With one, only its units exist."""

    def __init__(self) -> None:
        self._pieces: dict[str, Piece] = {}
        self._tracks: dict[str, str | int | None] = {}
        self._start: tuple[int, str, str] | None = None

    @directive("supply WORD from (?:nowhere|HEXES)")
    def supply(self, nation: str, where: str | None) -> None:
        if nation not in self.base.scenario["nations"]:
            raise CaseError(f"there is no nation {nation}")
        self.amend({"supply": {nation: self.on_map(where or "")}})

    @directive("war started by (north|south|nobody)")
    def war(self, side: str) -> None:
        self._tracks["aggressor"] = None if side == "nobody" else side

    @directive("captured HEXES by WORD")
    def captured(self, where: str, side: str) -> None:
        self._tracks |= {f"captured:{number}": side for number in self.on_map(where)}

    @directive("UNITS (?:is|are) (reduced|mobilizing|wartime)")
    def marked(self, names: str, mark: str) -> None:
        for name in names.split():
            if name not in self._pieces:
                raise CaseError(f"{name} is not placed yet")
            self._pieces[name].marks[mark] = True

    @directive("nation WORD rolled (alliance|self-defense)")
    def stance(self, nation: str, stance: str) -> None:
        self._tracks[f"stance:{nation}"] = stance

    @directive("WORD has NUMBER nuclear points left")
    def warheads(self, side: str, number: str) -> None:
        self._tracks[f"warheads:{side}"] = int(number)

    @directive("start turn NUMBER, WORD (movement|interception|combat|reaction|mechanized)")
    def start(self, turn: str, phasing: str, phase: str) -> None:
        self._start = int(turn), phasing, phase

    @directive(
        r"unit UNITS(?: ([a-z]\D+) (\d+-\d+-\d+))? at WORD"
        r"[ personnel NUMBER][ back (\d+-\d+) personnel NUMBER]"
        r"[ class (I|II|III)][ wartime (\d+-\d+)][ rating NUMBER][ over HEXES]"
    )
    def unit(self, names, kind, strengths, place, *details):
        """A unit without a counter takes the one that the scenario gives it."""
        *faces, rating, over = details
        scenario = Scenario.model_validate(self.base.scenario)
        forces = scenario.force_of
        for name in names.split():
            nation = name.partition("-")[0]
            side = scenario.first_side.get(nation)
            if name in self._pieces or not side or not (kind or name in forces):
                raise CaseError(f"{name} is here already, or the scenario has no such unit")
            marks = {"rating": int(rating)} if rating else {}
            if over:
                marks |= {"mission": over, "tier": len(self._pieces) + 1}
            if kind:
                cells = {"nation": nation, "type": kind, **_cells(strengths, *faces)}
                self.base = with_chart(
                    self.base, with_row(self.base.chart("counters"), name, cells)
                )
            arrival = forces[name].model_dump(include=_ARRIVAL) if place == WAITING else {}
            counter = name if kind else forces[name].counter
            self._pieces[name] = Piece(side, counter, arrival, place, marks)

    def world(self) -> World:
        if self._start:
            forces = [
                {"counter": piece.counter, "units": name, **piece.arrival}
                for name, piece in self._pieces.items()
            ]
            self.amend({"forces": forces})
        elif self._pieces:
            raise CaseError("a case that places units needs a `start` line")
        return super().world()

    def position(self, game: Moscow) -> Position:
        if not self._start:
            return super().position(game)
        board = game.play(Position())
        changes = [events.track(name, value) for name, value in self._tracks.items()]
        for name, piece in self._pieces.items():
            if piece.place not in (*board.map.hexes, *game.boxes(), WAITING, ELIMINATED):
                raise CaseError(f"{name} cannot stand at {piece.place}")
            changes.append(events.create(name, piece.side, piece.counter, piece.place))
            changes += [events.mark(name, mark, value) for mark, value in piece.marks.items()]
            is_prize = piece.place in board.ground.prizes and piece.side != NEUTRAL
            if is_prize and board.home_side(piece.place) != piece.side:
                changes.append(events.track(f"captured:{piece.place}", piece.side))
        board.emit("step", "", changes)
        _wind_on(game, board, *self._start)
        return board.position


def _cells(strengths, personnel, back, back_personnel, readiness, wartime):
    cells = dict(zip(("attack", "defense", "movement"), strengths.split("-"), strict=True))
    cells["personnel"] = personnel or 1
    if readiness:
        cells["class"] = readiness
    for side, values, points in (("reduced", back, back_personnel), ("wartime", wartime, 2)):
        if values:
            columns = (f"{side} {column}" for column in ("attack", "defense", "personnel"))
            cells |= zip(columns, (*values.split("-"), points), strict=True)
    return cells


def _wind_on(game: Moscow, board: Board, turn: int, phasing: str, phase: str) -> None:
    """Let the game lay out its own sequence of play, and drop the steps that are past."""
    if phasing not in board.sides:
        raise CaseError(f"there is no side {phasing}")
    steps = board.position.steps
    board.emit("step", "", [events.track("turn", turn - 1), events.push(GameTurn().to_json())])
    first = "rate-headquarters" if phase == "reaction" else phase
    for field, wanted in (("side", phasing), ("step", first)):
        game.next_step(board.position).run(board)
        loop.finish_step(board)
        while steps[-1].get(field) != wanted:
            steps.pop()


class Table(table.Table):
    def rig(self, result: str) -> tuple[Moscow, int]:
        if result not in RESULTS:
            return super().rig(result)
        chart = self.world.chart("combat")
        chart = with_row(chart, str(_RIGGED_DIE), dict.fromkeys(chart.columns, result))
        return Moscow(with_chart(self.world, chart)), _RIGGED_DIE

    @directive("expect UNITS eliminated[ by RULE]")
    def eliminated(self, names: str, rule: str | None) -> None:
        self.at(names, ELIMINATED)
        if rule:
            rules = {n: e.rule for e in self.happened("eliminated") for n in e.facts["units"]}
            same({rules.get(name) for name in names.split()}, {rule})

    @directive("expect UNITS (supplied|unsupplied|reduced|unreduced)")
    def state(self, names: str, state: str) -> None:
        note = "unsupplied" if state.endswith("supplied") else "reduced"
        for unit in self.units(names):
            assert unit.place != ELIMINATED, f"{unit.id} is eliminated"
            assert (note in unit.notes) == (note == state), f"{unit.id} is not {state}"

    @directive("expect UNITS (not )?noted QUOTE")
    def noted(self, names: str, no: str | None, note: str) -> None:
        for unit in self.units(names):
            assert (note in unit.notes) != bool(no), f"{unit.id} is noted {unit.notes}"

    @directive("expect UNITS on side WORD")
    def side(self, names: str, side: str) -> None:
        same({unit.side for unit in self.units(names)}, {side})

    @directive("expect WORD has NUMBER (victory|mechanized|infantry|nuclear) points")
    def points(self, side: str, number: str, kind: str) -> None:
        summary = self.game.summary(self.game.play(self.position))
        pools = summary["replacements"].get(side, ())
        tallies = {"victory": summary["points"], "nuclear": summary["warheads"]}
        left = sum(points for of_kind, _, points in pools if of_kind == kind)
        same(tallies[kind][side] if kind in tallies else left, int(number))

    @directive("expect UNITS (?:rated NUMBER|unrated)")
    def rated(self, names: str, rating: str | None) -> None:
        for unit in self.units(names):
            same(next(iter(re.findall(r"rating (\d+)", " ".join(unit.notes))), None), rating)

    @directive("expect (battle|dogfight) NUMBER to NUMBER at (.+?)[ gives WORD]")
    def fight(self, kind: str, attack: str, defense: str, column: str, result: str | None) -> None:
        """Each such line is about the next fight of its kind."""
        assert self.happened(kind), f"there was no further {kind}"
        event = self.happened(kind)[0]
        self.events.remove(event)
        sides = event.facts["attackers"], event.facts["defenders"]
        sums = [sum(Fraction(term[-1]) for term in terms) for terms in sides]
        same([str(total) for total in sums], [str(Fraction(attack)), str(Fraction(defense))])
        same(event.facts["column"], column)
        same(event.facts["result"], result or event.facts["result"])

    @directive("expect war started by WORD")
    def aggressor(self, side: str) -> None:
        same(self.position.tracks.get("aggressor", "nobody"), side)

    @directive("expect HEXES held by WORD")
    def holder(self, where: str, side: str) -> None:
        same({self.game.play(self.position).holder(hex_) for hex_ in where.split()}, {side})

    @directive("expect winner WORD")
    def winner(self, side: str) -> None:
        self.next_need("nothing")
        same(self.happened("verdict")[-1].facts["winner"] or "nobody", side)
