"""The directives that only Red Star/White Star has."""

import re
from fractions import Fraction

from pbm.engine import events, loop
from pbm.engine.position import Position
from pbm.games.red_star.game import RedStar
from pbm.games.red_star.model.board import GONE, SPARE, WAITING, Board, Mark, Piece, foe
from pbm.games.red_star.model.charts import POINT, RESULTS
from pbm.games.red_star.rules import spotting
from pbm.games.red_star.rules.sequence import GameTurn, Opening
from pbm.games.red_star.rules.setup import Setup
from pbm.games.red_star.rules.spotting import Spotters
from pbm.games.red_star.rules.victory import Verdict
from tests.casebook import stage, table
from tests.casebook.directives import CaseError, among, directive, hexes, same
from tests.casebook.stage import with_chart, with_row

_MARKS = "crippled|entrenched|fired|empty|spotted"
_STRENGTHS = re.compile(
    r"(?P<shots>\()?(?P<attack>\d+)\)?(?:(?P<weapon>[A-Z]{2})(?:(?P<least>\d+)-)?(?P<range>\d+))?"
    r"/(?P<target>\[)?(?P<defense>\d+)]?/(?P<move>\d+)"
)


class Stage(stage.Stage):
    """Without a `start` line the scenario begins as shipped. With one, it has only these units."""

    def __init__(self) -> None:
        super().__init__()
        self._places: dict[str, str] = {}
        self._marks: list[tuple[str, dict[str, object]]] = []
        self._start: tuple[str | None, ...] = ()

    @directive(r"counter (.+) is WORD (\S+)")
    def counter(self, name: str, kind: str, strengths: str) -> None:
        found = _STRENGTHS.fullmatch(strengths)
        if not found or name not in (row.name for row in self.base.chart("counters").rows):
            raise CaseError("write a counter's name, its type, and its strengths as reports do")
        cells = found.groupdict("") | {"type": kind, "shots": "1" if found["shots"] else ""}
        cells["target"] = "hard" if found["target"] else "soft"
        self.base = with_chart(self.base, with_row(self.base.chart("counters"), name, cells))

    @directive("unit UNITS at WORD")
    def unit(self, codes: str, place: str) -> None:
        self._places |= dict.fromkeys(codes.split(), place)

    @directive(f"UNITS (?:is|are) (?:({_MARKS})|disrupted NUMBER)")
    def marked(self, codes: str, mark: str | None, turns: str | None) -> None:
        marks = {mark: True} if mark else {Mark.DISRUPTED: int(turns)}
        self._marks += [(code, marks) for code in codes.split()]

    @directive(
        "start (?:(exchange|verdict)|(us|ussr) setup"
        "|turn NUMBER(?:, (us|ussr) (offensive|movement|defensive))?)"
    )
    def start(self, *moment: str | None) -> None:
        self._start = moment

    def position(self, game: RedStar) -> Position:
        if not self._start:
            if self._places or self._marks or self._standing:
                raise CaseError("a case that gives a position needs a `start` line")
            return super().position(game)
        board = game.play(Position())
        game.start(board)
        board.next_steps.clear()
        _wind_on(game, board, *self._start)
        _place(board, self._places, keep_waiting=bool(self._start[1]))
        for code, marks in self._marks:
            if code not in self._places:
                raise CaseError(f"{code} is not placed")
            board.set_marks([board.standing_for(code)], marks)
        self.file_standing_orders(game, board)
        spotting.look(board)
        return board.position


def _wind_on(game: RedStar, board: Board, special, deploying, turn, side, phase) -> None:
    """Let the game lay out its own sequence of play, and drop the steps that are past."""
    first, steps = board.scenario.first or "us", board.position.steps
    opening = {"exchange": [Opening(first=first)], "verdict": [Verdict()]}.get(special)
    if deploying:
        opening = [Setup(sides=(deploying,)), Opening(first=first)]
    board.change(events.track("turn", int(turn or 1) - 1))
    board.then(*opening or [GameTurn(first=first)])
    loop.finish_step(board, pop=False)
    phasing = foe(side) if phase == "defensive" else side
    for field, wanted in (("side", phasing), ("step", phase)) if side else ():
        game.next_step(board.position).run(board)
        loop.finish_step(board)
        while steps[-1].get(field) != wanted:
            steps.pop()


def _place(board: Board, places: dict[str, str], *, keep_waiting: bool) -> None:
    if strangers := places.keys() - board.recruits.keys():
        raise CaseError(f"the scenario has no unit {min(strangers)}")
    for code, recruit in board.recruits.items():
        if recruit.family in places and code in places:
            raise CaseError(f"{code} is part of {recruit.family}")
        if recruit.family in places:
            board.shelve([board.piece(code)], recruit.family)
        elif code in places or not keep_waiting:
            board.shelve([board.piece(code)], WAITING if code in places else SPARE)
    for code, place in places.items():
        if place not in (*board.map.hexes, WAITING, *GONE):
            raise CaseError(f"{code} cannot stand at {place}")
        if place != WAITING:
            board.bring_on(code, place)


class Table(table.Table):
    def rig(self, result: str) -> tuple[RedStar, int]:
        return self.rigged(result, "combat") if result in RESULTS else super().rig(result)

    def _pieces(self, names: str) -> list[Piece]:
        return [self.board.standing_for(name) for name in among(names, self.position.units)]

    @directive("expect UNITS at WORD")
    def at(self, names: str, place: str) -> None:
        same({p.id: p.place for p in self._pieces(names) if p.place != place}, {})

    @directive("expect UNITS (eliminated|expended|withdrawn)[ by RULE]")
    def gone(self, names: str, box: str, rule: str | None) -> None:
        self.at(names, box)
        if rule:
            rules = {n: e.rule for e in self.happened("removed") for n in e.facts["units"]}
            same({rules.get(piece.id) for piece in self._pieces(names)}, {rule})

    @directive(f"expect UNITS (not )?({_MARKS}|fit|face down)")
    def state(self, names: str, no: str | None, state: str) -> None:
        for piece in self._pieces(names):
            assert piece.place not in GONE, f"{piece.id} is {piece.place}"
            states = {"fit": piece.is_fit, "face down": piece.is_face_down}
            same((piece.id, states.get(state, state in piece.marks)), (piece.id, not no))

    @directive("expect UNITS disrupted NUMBER")
    def disrupted(self, names: str, turns: str) -> None:
        same({piece.disrupted for piece in self._pieces(names)}, {int(turns)})

    @directive("expect UNITS spent NUMBER")
    def spent(self, names: str, points: str) -> None:
        same({p.marks.get(Mark.SPENT, 0) / POINT for p in self._pieces(names)}, {float(points)})

    @directive("expect HEXES (not )?spotted by WORD")
    def spotted(self, where: str, no: str | None, side: str) -> None:
        same([h for h in hexes(where) if Spotters(self.board, side).spots(h) == bool(no)], [])

    @directive(r"expect attack NUMBER to ([\d ]+) at ([\d -]+)")
    def attack(self, attack: str, defenses: str, odds: str) -> None:
        """The attack that waits for its rolls, with a defense and a column for each."""
        shots = [step for step in reversed(self.position.steps) if step["step"] == "shot"]
        assert shots, f"no attack waits for a roll; due: {self._due()}"
        told = [event for event in self.events if event.kind in ("attack", "unseen-fire")]
        same(Fraction(told[-1].facts["attack"]), Fraction(attack))
        same([shot["defense"] for shot in shots], defenses.split())
        same([shot["odds"] for shot in shots], odds.split())

    @directive("expect WORD moves first")
    def first(self, side: str) -> None:
        same(self.happened("player-turn")[0].facts["side"], side)

    @directive("expect WORD has NUMBER (dummies|observers)")
    def mustered(self, side: str, number: str, what: str) -> None:
        kinds = [r.counter.kind for r in self.board.recruits.values() if r.force.side == side]
        same(kinds.count("dummy" if what == "dummies" else "observer"), int(number))

    @directive("expect winner WORD[ WORD] with (-?\\d+)")
    def winner(self, side: str, degree: str | None, score: str) -> None:
        self.next_need("nothing")
        facts = self.happened("verdict")[-1].facts
        found = facts["winner"] or "nobody", facts["grounds"]["degree"], facts["grounds"]["score"]
        same(found, (side, degree or "", int(score)))
