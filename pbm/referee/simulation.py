"""Simulated games. The computer and random players write real letters, for the real referee."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from pathlib import Path
from random import Random
from typing import Any

from pbm.dice.calendar import NEW_YORK, is_trading_day
from pbm.dice.invented import invent_page
from pbm.dice.pages import LARGEST_PAGE, Method
from pbm.engine.autoplay import Computer, Habits, Passer, RandomPlayer
from pbm.engine.due import QUESTION, letters_due
from pbm.engine.events import Event
from pbm.engine.figures import listing
from pbm.engine.steps import Step
from pbm.engine.world import World
from pbm.errors import PbmError, WrongCallError
from pbm.files.text import read_bytes
from pbm.log import database
from pbm.log.entries import Entry, Founding, LetterTaken, PageTaken
from pbm.log.receipts import Signer
from pbm.log.store import Log
from pbm.referee import pages
from pbm.referee.audit import audit
from pbm.referee.folder import Folder
from pbm.referee.office import name_for, open_game
from pbm.referee.players import check_side
from pbm.referee.referee import Referee, found

FIRST_INVENTED_DAY = date(1978, 6, 1)
"""Long ago, so that every invented day has closed."""

STYLES = "computer", "random", "pass"

Watch = Callable[[int], None]
"""Is told how many letters have been written, after each."""

_EVENING = time(20)
_MOST_LETTERS = 20_000
_TELLING_FACTS = ("result", "by", "choice", "how", "reason")
_BOOKKEEPING = ("step", "letter-due", "letter-taken", "orders-released")


class BrokenGameError(PbmError):
    """A simulation has found a fault in the rules' code."""


@dataclass
class Tally:
    """What happened how often."""

    games: Counter[str] = field(default_factory=Counter)
    events: Counter[str] = field(default_factory=Counter)
    orders: Counter[str] = field(default_factory=Counter)
    post: Counter[str] = field(default_factory=Counter)
    """What the player-turns, or whole turns, cost. Questions count among the letters."""

    def add(self, other: "Tally") -> None:
        self.games += other.games
        self.events += other.events
        self.orders += other.orders
        self.post += other.post


class Simulation:
    """One game, in memory. The players of every second seed file `standing auto`."""

    def __init__(
        self,
        world: World,
        seed: int,
        name: str,
        real_pages: Path | None = None,
        styles: Mapping[str, str] | None = None,
    ) -> None:
        """`styles` holds one of `STYLES` for each side that does not play at random."""
        if world.is_open:
            raise WrongCallError("an open game has no rules, so it cannot be simulated")
        self.log, self.tally, self._seed = Log(database.in_memory()), Tally(), seed
        self.signer, secret = Signer(), f"the secret of simulation {seed}"
        found(self.log, Founding(name, Method(), world), {}, self.signer, secret=secret)
        self.referee = Referee(self.log, lambda: self.signer, watch=self._check_invariants)
        self._habits = Habits(standing=seed % 4 > 0, auto=seed % 2 == 1, writes_ahead=seed % 3 > 0)
        game = self.referee.game
        players: dict[str, RandomPlayer[Any] | Computer[Any]] = {
            "random": RandomPlayer(game, name, Random(seed), self._habits),
            "computer": Computer(game, name, lambda text: Random(f"{seed} {text}")),
            "pass": Passer(game, name, lambda text: Random(f"{seed} {text}")),
        }
        self._players = {s: players[(styles or {}).get(s, "random")] for s in world.sides}
        self._pages = None if real_pages is None else _trading_days(real_pages)
        self._today = min(self._pages or [FIRST_INVENTED_DAY]) - timedelta(days=1)

    def play(self, letters: int | None = None, watch: Watch | None = None) -> None:
        """To the end, or for so many letters, or until the real pages run out."""
        while not (status := self.referee.status).finished:
            if isinstance(day := status.draw_due, date):
                if not self._take_page(day):
                    break
            elif status.letters == letters:
                break
            elif status.letters == _MOST_LETTERS:
                raise self._broken(f"the game has not ended after {_MOST_LETTERS} letters")
            else:
                self._write_letter()
                if watch:
                    watch(status.letters + 1)
        self._count()

    def _write_letter(self) -> None:
        position = self.referee.position
        wanted = letters_due(position)[0]
        letter = self._players[wanted.side].write(position, wanted)
        letter.dice = self._day_to_name()
        text = "\n".join(letter.lines())
        postmark = datetime.combine(self._today, _EVENING, NEW_YORK)
        verdict = self.referee.take_letter(text.encode(), "simulated", postmark)
        if verdict.outcome != "accepted":
            raise self._broken(f"letter {letter.number} was returned: {verdict.faults[0]}\n{text}")
        orders = [*letter.standing, *(o for section in letter.sections for o in section.orders)]
        clauses = (clause for order in orders for clause in getattr(order, "clauses", ()))
        self.tally.orders.update(order.order for order in (*orders, *clauses))

    def _day_to_name(self) -> str | None:
        """The folder's next day, so that a gap in it does not stop the game."""
        ahead = (day for day in self._pages or () if 0 < (day - self._today).days <= 14)
        return next((day.isoformat() for day in ahead), None)

    def _take_page(self, day: date) -> bool:
        if self._pages is None:
            self.referee.take_page(invent_page(day, self._seed), f"the invented page of {day}")
        elif day in self._pages:
            path = self._pages[day]
            self.referee.take_page(read_bytes(path, LARGEST_PAGE), str(path))
        else:
            return False
        self._today = day
        return True

    def _check_invariants(self, play: Any, done: Step[Any]) -> None:
        for fault in self.referee.game.broken_invariants(play, done):
            raise self._broken(f"after the step {done.name}, {fault}")

    def _broken(self, fault: str) -> BrokenGameError:
        return BrokenGameError(f"seed {self._seed} shows a fault in pbm: {fault}")

    def _count(self) -> None:
        status, games = self.referee.status, self.tally.games
        ending = f"won by {listing(status.winners)}" if status.winners else "drawn"
        games[ending if status.finished else "stopped early"] += 1
        games[f"played {'with' if self._habits.auto else 'without'} standing auto"] += 1
        games[f"reached turn {status.turn}"] += 1
        games.update(letters=status.letters, rolls=status.rolls)
        entries = [self.log.entry(number) for number in range(status.entry + 1)]
        events = [event for entry in entries for event in entry.events]
        self.tally.events.update(name for event in events for name in _tallied_as(event))
        games.update(self.referee.game.feats(events))
        self._count_the_post(entries, events)

    def _count_the_post(self, entries: Iterable[Entry], events: Sequence[Event]) -> None:
        filed = "standing auto" if self._habits.auto else "other standing orders"
        habit = f"with {filed if self._habits.standing else 'no standing orders'}"
        for cost, told in zip(_cost_of_turns(entries), _by_turn(events), strict=True):
            kind, turns = self.referee.game.kind_of_turn(told), _name_of_turns(told)
            group = f"{habit}, {kind}" if kind else habit
            self.tally.post.update({f"{group}: {what}": n for what, n in cost.items()})
            self.tally.post[f"{group}: {turns}"] += 1
            self.tally.post[f"{group}: {turns} that took {cost['letters']} letters"] += 1


@dataclass
class Series:
    """Simulations that share their settings and one tally."""

    world: World
    letters: int | None = None
    real_pages: Path | None = None
    audited: bool = False
    styles: Mapping[str, str] = field(default_factory=dict)
    tally: Tally = field(default_factory=Tally)
    outcomes: list[dict[str, Any]] = field(default_factory=list)
    """One for each game."""

    def __post_init__(self) -> None:
        for side, style in self.styles.items():
            if style not in STYLES:
                raise WrongCallError(
                    f"{side} cannot be played by '{style}': {listing(STYLES, 'or')}"
                )
            check_side(self.world, side)

    def play(self, seed: int, out: Path | None = None, watch: Watch | None = None) -> None:
        """`out` keeps the log, with its last reports."""
        if out:
            Folder(out).check_is_free()
        name = name_for(out) if out else "trial"
        game = Simulation(self.world, seed, name, self.real_pages, self.styles)
        game.play(self.letters, watch)
        self.tally.add(game.tally)
        end = game.referee.status
        self.outcomes.append(
            {"seed": seed, "finished": end.finished, "winners": end.winners, "turns": end.turn}
            | {"letters": end.letters, "rolls": end.rolls}
        )
        if self.audited:
            for problem in audit(game.log).problems:
                raise BrokenGameError(f"seed {seed} fails its audit: {problem}")
            self.tally.games["audited"] += 1
        if out:
            Folder(out).create(game.log.db, game.signer)
            with open_game(out, write=True) as office:
                office.write_reports()


def _trading_days(folder: Path) -> dict[date, Path]:
    files = pages.page_files(folder).items()
    days = {day: paths[0] for day, paths in files if isinstance(day, date) and is_trading_day(day)}
    if not days:
        raise PbmError(f"{folder} holds no page named for a trading day, as YYYY-MM-DD.csv")
    return days


def _name_of_turns(events: Iterable[Event]) -> str:
    """An event `player-turn` that names no side opens a whole turn, in which all the sides move."""
    has_sides = any(event.kind == "player-turn" and "side" in event.facts for event in events)
    return "player-turns" if has_sides else "whole turns"


def _by_turn(events: Iterable[Event]) -> list[list[Event]]:
    turns: list[list[Event]] = [[]]
    for event in events:
        turns += [[]] if event.kind == "player-turn" else []
        turns[-1].append(event)
    return turns[1:]


def _cost_of_turns(entries: Iterable[Entry]) -> list[Counter[str]]:
    """A letter or a page counts in the turn that waited for it."""
    turns: list[Counter[str]] = [Counter()]
    for entry in entries:
        if isinstance(entry.cause, LetterTaken):
            turns[-1].update(letters=1, questions=entry.cause.kind == QUESTION)
        turns[-1]["market days"] += isinstance(entry.cause, PageTaken)
        turns += (Counter() for e in entry.events if e.kind == "player-turn")
    return turns[1:]


def _tallied_as(event: Event) -> Iterator[str]:
    if event.kind not in _BOOKKEEPING:
        details = (f" {event.facts[fact]}" for fact in _TELLING_FACTS if fact in event.facts)
        yield event.kind + next(details, "")
