"""The directives that only Objective: Moscow has."""

import re
from dataclasses import dataclass
from fractions import Fraction

from pbm.engine import dealer, events, loop
from pbm.engine.position import Position
from pbm.engine.world import World
from pbm.games.moscow.game import Moscow
from pbm.games.moscow.model.board import COUNTERMIX, ELIMINATED, WAITING, Board
from pbm.games.moscow.model.charts import RESULTS
from pbm.games.moscow.model.scenario import NEUTRAL, Scenario
from pbm.games.moscow.rules.combat import untried
from pbm.games.moscow.rules.sequence import GameTurn
from tests.casebook import stage, table
from tests.casebook.directives import CaseError, directive, same
from tests.casebook.stage import SEAL, with_chart, with_row

_ARRIVAL = {"turn", "at", "via"}
_OFF_THE_MAP = (WAITING, ELIMINATED, COUNTERMIX)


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
        super().__init__()
        self._pieces: dict[str, Piece] = {}
        self._tracks: dict[str, object] = {}
        self._start: tuple[int, str | None, str | None] | None = None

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

    @directive("UNITS (?:is|are) (reduced|mobilizing|wartime|samurai|orbital|tried)")
    def marked(self, names: str, mark: str) -> None:
        for name in names.split():
            if name not in self._pieces:
                raise CaseError(f"{name} is not placed yet")
            piece = self._pieces[name]
            piece.marks.update({"face": piece.counter} if mark == "tried" else {mark: True})

    @directive("weather (clouds|rain|snow|freeze) in NUMBER")
    def weather(self, kind: str, area: str) -> None:
        self._tracks["weather"] = {**self._tracks.get("weather", {}), area: [kind]}

    @directive("WORD has sued")
    def sued(self, side: str) -> None:
        self._tracks[f"peace:{side}"] = 1

    @directive("nation WORD rolled (alliance|self-defense)")
    def stance(self, nation: str, stance: str) -> None:
        self._tracks[f"stance:{nation}"] = stance

    @directive("WORD has NUMBER nuclear points left")
    def warheads(self, side: str, number: str) -> None:
        self._tracks[f"warheads:{side}"] = int(number)

    @directive("start turn NUMBER(?:, WORD (movement|interception|combat|reaction|mechanized))?")
    def start(self, turn: str, phasing: str | None, phase: str | None) -> None:
        self._start = int(turn), phasing, phase

    @directive("start end of turn NUMBER")
    def start_at_the_end(self, turn: str) -> None:
        self._start = int(turn), None, "end"

    @directive("only UNITS set up")
    def only(self, names: str) -> None:
        """The scenario begins as shipped, but without its other units."""
        forces = self._scenario().force_of
        self._keep([{**forces[name].model_dump(), "units": name} for name in names.split()])

    def _scenario(self) -> Scenario:
        scenario = Scenario.model_validate(self.base.scenario)
        return scenario.under([force.option for force in scenario.forces])

    def _keep(self, forces: list[dict[str, object]]) -> None:
        fronts = {sheet: {"forces": []} for sheet in self.base.scenario.get("fronts", ())}
        self.amend({"forces": forces, "fronts": fronts})

    @directive(
        r"unit UNITS(?: ([a-z]\D+) (\d+-\d+(?:-\d+|\(\d+\))))? at WORD"
        r"[ personnel NUMBER][ back (\d+-\d+) personnel NUMBER]"
        r"[ class (I|II|III|II-W|III-W|IV)][ wartime (\d+-\d+)][ rating NUMBER][ over HEXES]"
    )
    def unit(self, names, kind, strengths, place, *details):
        """A unit without a counter takes the one that the scenario gives it."""
        *faces, rating, over = details
        scenario = self._scenario()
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
            if not kind and "naval" in forces[name].counter:
                arrival["carries"] = forces[name].carries
            elif not kind and forces[name].via == "deck":
                arrival["via"] = "deck"
            counter = name if kind else forces[name].counter
            self._pieces[name] = Piece(side, counter, arrival, place, marks)

    def world(self) -> World:
        if self._start:
            forces = [
                {"counter": piece.counter, "units": name, **piece.arrival}
                for name, piece in self._pieces.items()
            ]
            self._keep(forces)
        elif self._pieces:
            raise CaseError("a case that places units needs a `start` line")
        return super().world()

    def position(self, game: Moscow) -> Position:
        if not self._start:
            if self._standing:
                raise CaseError("a case that gives a position needs a `start` line")
            return super().position(game)
        board = game.play(Position())
        if game.has_secret_draws:
            dealer.commit(board, SEAL)
            self._tracks["dealt"] = True
        changes = [events.track(name, value) for name, value in self._tracks.items()]
        for name, piece in self._pieces.items():
            if piece.place not in (*board.map.hexes, *game.boxes(), *_OFF_THE_MAP):
                raise CaseError(f"{name} cannot stand at {piece.place}")
            changes += _created(board, name, piece)
            if f"peace:{piece.side}" in self._tracks:
                changes.append(events.mark(name, "at-peace"))
            changes += [events.mark(name, mark, value) for mark, value in piece.marks.items()]
            is_prize = piece.place in board.ground.prizes and piece.side != NEUTRAL
            if is_prize and not board.is_friendly(piece.place, piece.side):
                changes.append(events.track(f"captured:{piece.place}", piece.side))
        board.change(*changes)
        self.file_standing_orders(game, board)
        _wind_on(game, board, *self._start)
        return loop.conclude(game, Position(), board).position


def _created(board: Board, name: str, piece: Piece) -> list[events.Change]:
    """An untried unit is dealt the counter that its line gives it."""
    back = untried.back_of(board.scenario, board.charts.counters[piece.counter])
    lots = [f"{lot}:{name}" for lot in ("face", "wartime")] if back else []
    secrets = (events.secret(dealer.DEALER, lot, piece.counter) for lot in lots)
    return [events.create(name, piece.side, back or piece.counter, piece.place), *secrets]


def _cells(strengths, personnel, back, back_personnel, readiness, wartime):
    cells = dict(zip(("attack", "defense", "movement"), re.findall(r"\d+", strengths), strict=True))
    if "(" in strengths:
        cells["weather"] = "limited"
    cells["personnel"] = personnel or 1
    if readiness:
        cells["class"] = readiness
    for side, values, points in (("reduced", back, back_personnel), ("wartime", wartime, 2)):
        if values:
            columns = (f"{side} {column}" for column in ("attack", "defense", "personnel"))
            cells |= zip(columns, (*values.split("-"), points), strict=True)
    return cells


def _wind_on(game: Moscow, board: Board, turn: int, phasing: str | None, phase: str | None) -> None:
    """Let the game lay out its own sequence of play, and drop the steps that are past."""
    if phasing and phasing not in board.sides:
        raise CaseError(f"there is no side {phasing}")
    steps = board.position.steps
    board.change(events.track("turn", turn - 1), events.push(GameTurn().to_json()))

    def unfold(*wanted: str | None) -> None:
        game.next_step(board.position).run(board)
        loop.finish_step(board)
        while not any(steps[-1].get(field, "") in wanted for field in ("step", "kind")):
            board.change(events.pop())

    if phase == "end":
        unfold("victory-check", "game-turn", "verdict")
    elif phase:
        unfold("player-turn")
        while (steps[-1]["step"], steps[-1].get("side")) != ("player-turn", phasing):
            board.change(events.pop())
        unfold("rate-headquarters" if phase == "reaction" else phase)


class Table(table.Table):
    def rig(self, result: str) -> tuple[Moscow, int]:
        return self.rigged(result, "combat") if result in RESULTS else super().rig(result)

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
        summary = self.game.summary(self.board)
        pools = summary["replacements"].get(side, ())
        tallies = {"victory": summary.get("points"), "nuclear": summary["warheads"]}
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

    @directive(r"expect WORD has level (-?\d+)")
    def level(self, side: str, number: str) -> None:
        tallies = self.game.summary(self.board)["tallies"]
        same([tally["level"] for tally in tallies if tally["side"] == side], [int(number)])

    @directive("expect WORD (at peace|at war)")
    def stand(self, side: str, state: str) -> None:
        same(self.board.is_at_peace(side), state == "at peace")

    @directive(r"expect weather (clear|[a-z]+(?: and [a-z]+)?) in (\d(?: \d)*)")
    def weather(self, kinds: str, areas: str) -> None:
        now = self.position.tracks.get("weather", {})
        same({" and ".join(now.get(area, ["clear"])) for area in areas.split()}, {kinds})

    @directive(r"expect NUMBER of UNITS at WORD")
    def some_at(self, number: str, names: str, place: str) -> None:
        same(sum(unit.place == place for unit in self.units(names)), int(number))

    @directive(r"expect WORD sees (.+) in WORD")
    def sees(self, side: str, units: str, place: str) -> None:
        """From the stored position, less all that is not the side's. `?` is a hidden unit."""
        views = self.game.describe(self.game.play(self.position.seen_by(side)))
        seen = ("?" if u.id[0] == "?" else u.id for u in views if u.place == place)
        same(sorted(seen), sorted(units.split()))
