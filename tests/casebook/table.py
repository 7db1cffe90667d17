"""The directives that play a case and state what it expects, in any game."""

from collections.abc import Iterable
from typing import Any

from pbm.engine import due, loop
from pbm.engine.events import Event
from pbm.engine.game import Game
from pbm.engine.judge import judge
from pbm.engine.letter import Remark
from pbm.engine.play import Play, winners_of
from pbm.engine.position import Position
from pbm.engine.steps import Roll, Step
from pbm.engine.view import UnitView
from pbm.letters.reader import read_letter
from pbm.worlds.installed import game_for
from tests.casebook.directives import CaseError, among, directive, hexes, same
from tests.casebook.stage import Stage, enveloped, with_chart, with_row

RIGGED_DIE = 6
_ENVELOPE_LINES = 3


def _words(value: object) -> str:
    return " ".join(map(_words, value)) if isinstance(value, list) else str(value)


def _shown(things: Iterable[object]) -> str:
    return "".join(f"\n  {thing}" for thing in things) or " nothing"


class Table:
    """A game in play. What is expected must have happened since the last letter."""

    def __init__(self, stage: Stage) -> None:
        self.world = stage.world()
        self.game = game_for(self.world)
        self.position = stage.position(self.game)
        self.events: list[Event] = []
        self.remarks: list[Remark] = []
        self.faults: list[Remark] = []
        self.rolls: list[loop.RollTaken] = []
        self.stops: list[tuple[Position, list[Event], Position]] = []
        """Each stretch of play: the position before it, its events, and the position after."""
        self._run(self.game, self.game.play(self.position.copy()))

    def rig(self, result: str) -> tuple[Game[Any], int]:
        """For `roll` with a result's name: a game, and a die that gives that result in it."""
        raise CaseError(f"'{result}' is neither a die nor a result")

    def rigged(self, result: str, *charts: str) -> tuple[Game[Any], int]:
        """For `rig`: one die gives this result in every column of these charts."""
        world = self.world
        for chart in map(world.chart, charts):
            cells = dict.fromkeys(chart.columns, result)
            world = with_chart(world, with_row(chart, str(RIGGED_DIE), cells))
        return type(self.game)(world), RIGGED_DIE

    @property
    def board(self) -> Any:
        return self.game.play(self.position)

    def _run(self, game: Game[Any], play: Play, *rolls: Roll) -> None:
        def watch(play: Play, step: Step[Any]) -> None:
            same(list(game.broken_invariants(play, step)), [])

        self.rolls += loop.run(game, play, rolls, watch)
        kept = loop.conclude(game, self.position, play)
        self.stops.append((self.position.copy(), kept.events, kept.position.copy()))
        self.position.fold(kept.events)
        assert self.position == kept.position, "the events do not add up to the position"
        self.events += kept.events

    @directive(r"WORD:\s(.+)")
    def letter(self, side: str, orders: str) -> None:
        wanted = next((d for d in due.letters_due(self.position) if d.side == side), None)
        assert wanted, f"no letter is due from {side}; due: {self._due()}"
        text = enveloped(side, wanted.letter, orders)
        reading = read_letter(text, self.game, self.position)
        judgment = judge(self.game, self.position, wanted, reading.letter)
        self.events, self.remarks = [], judgment.remarks
        self.faults = reading.faults + judgment.faults
        if not self.faults:
            self._run(self.game, judgment.play)

    @directive("roll (.+)")
    def roll(self, dice: str) -> None:
        for word in dice.split():
            assert loop.needs_roll(self.position), f"no roll is due; due: {self._due()}"
            game, die = (self.game, int(word)) if word in tuple("123456") else self.rig(word)
            self._run(game, game.play(self.position.copy()), Roll(len(self.rolls) + 1, die))

    @directive(r"pass until (?:turn NUMBER, )?(\w+ \w+|nothing)[ rolling NUMBER]")
    def pass_until(self, turn: str | None, wanted: str, die: str | None) -> None:
        while self._due() != wanted or int(turn or 0) > self.board.turn:
            if die and loop.needs_roll(self.position):
                self.roll(die)
                continue
            letters = due.letters_due(self.position)
            assert letters, f"the game stopped first; due: {self._due()}"
            self.letter(letters[0].side, "pass")
            self.check_nothing_else_was_refused()
        if turn:
            self.turn(turn)

    @directive("WORD resigns")
    def resign(self, side: str) -> None:
        play, self.events = self.game.play(self.position.copy()), []
        self.game.resign(play, side)
        self._run(self.game, play)

    def check_nothing_else_was_refused(self) -> None:
        assert not self.faults, f"the letter was returned for:{_shown(self.faults)}"

    @directive("expect refused[ RULE][ on line NUMBER][ QUOTE]")
    def refused(self, rule: str | None, line: str | None, words: str | None) -> None:
        if not (rule or words):
            raise CaseError("give the rule, or some words of the reason")
        for fault in self.faults:
            on_line = not line or fault.line == int(line) + _ENVELOPE_LINES
            if fault.rule == (rule or "") and on_line and (words or "") in str(fault):
                self.faults.remove(fault)
                return
        raise AssertionError(f"the letter was returned for:{_shown(self.faults)}")

    @directive("expect (no )?(alert|warning|note)[ RULE][ QUOTE]")
    def remark(self, no: str | None, level: str, rule: str | None, words: str | None) -> None:
        remarks = [r for r in self.remarks if r.level == level]
        found = any(rule in (None, r.rule) and (words or "") in str(r) for r in remarks)
        assert found != bool(no), f"the letter drew:{_shown(remarks)}"

    def units(self, names: str) -> list[UnitView]:
        views = {view.id: view for view in self.game.describe(self.board)}
        return [views[name] for name in among(names, views)]

    @directive("expect UNITS at WORD")
    def at(self, names: str, place: str) -> None:
        same({u.id: u.place for u in self.units(names)}, dict.fromkeys(names.split(), place))

    @directive(r"expect UNITS (?:is|are) (\D+ [\dU]\S+)")
    def counter(self, names: str, printed: str) -> None:
        same({f"{u.kind} {u.strengths}" for u in self.units(names)}, {printed})

    def _due(self) -> str:
        if loop.is_over(self.position):
            return "nothing"
        return ", ".join(f"{d.side} {d.kind}" for d in due.letters_due(self.position)) or "roll"

    @directive("expect due (.+)")
    def next_need(self, wanted: str) -> None:
        same(self._due(), wanted)

    @directive("expect turn NUMBER")
    def turn(self, number: str) -> None:
        same(self.board.turn, int(number))

    @directive("expect HEXES held by WORD")
    def held(self, where: str, side: str) -> None:
        same([hex_ for hex_ in hexes(where) if self.board.holder(hex_) != side], [])

    @directive("expect winner WORD[ and WORD]")
    def winner(self, *sides: str | None) -> None:
        self.next_need("nothing")
        same(sorted(winners_of(self.position)) or ["nobody"], sorted(filter(None, sides)))

    @directive("expect question to WORD about WORD")
    def question(self, side: str, choice: str) -> None:
        same(self._due(), f"{side} {due.QUESTION}")
        same(self.happened("question")[-1].facts["choice"], choice)

    @directive(r"expect answers\s(.+)")
    def answers(self, listed: str) -> None:
        same([d.kind for d in due.letters_due(self.position)], [due.QUESTION])
        offered = self.happened("question")[-1].facts["answers"]
        same(sorted(", ".join(lines) or "pass" for lines in offered), sorted(listed.split("\n")))

    @directive("expect WORD decided by WORD")
    def decided(self, choice: str, by: str) -> None:
        same({e.facts["by"] for e in self.happened("decided") if e.facts["choice"] == choice}, {by})

    @directive("expect roll NUMBER (read|spent)[ for QUOTE]")
    def use_of_roll(self, number: str, fate: str, purpose: str | None) -> None:
        taken = self.rolls[int(number) - 1]
        same("spent" if taken.spent else "read", fate)
        same(taken.purpose, purpose or taken.purpose)

    def happened(self, kind: str) -> list[Event]:
        return [event for event in self.events if event.kind == kind]

    @directive("expect no event WORD")
    def no_event(self, kind: str) -> None:
        same([event.facts for event in self.happened(kind)], [])

    @directive("expect WORD is (not )?told of WORD")
    def told(self, side: str, no: str | None, kind: str) -> None:
        same({event.audience in (None, side) for event in self.happened(kind)}, {not no})

    @directive("expect event WORD[ RULE][ with (.+)]")
    def event(self, kind: str, rule: str | None, facts: str | None) -> None:
        wanted = dict(fact.split(" ", 1) for fact in facts.split(", ")) if facts else {}
        for event in self.happened(kind):
            told = {name: _words(value) for name, value in event.facts.items()}
            if rule in (None, event.rule) and wanted.items() <= told.items():
                return
        told = ((e.kind, e.rule, dict(e.facts)) for e in self.events if e.facts)
        raise AssertionError(f"what happened was:{_shown(told)}")
