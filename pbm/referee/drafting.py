"""Fills in the lines that go under an attack, from what the game offers the order pad."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from pbm.engine import loop, stacks
from pbm.engine.due import Due
from pbm.engine.game import Game
from pbm.engine.judge import judge
from pbm.engine.letter import Letter, Remark
from pbm.engine.offers import AttackClause, Target, uncounted
from pbm.engine.orders import Order, lines_of
from pbm.engine.play import Play
from pbm.engine.position import Position
from pbm.engine.steps import Phase
from pbm.errors import PbmError
from pbm.letters.line_breaks import folded
from pbm.letters.lines import words_in
from pbm.letters.reader import read_letter
from pbm.referee.letter_layout import tidied

_OPTIONAL = re.compile(r"\[.*?\] ?")


def _suggested(clauses: Sequence[AttackClause], attackers: Sequence[str]) -> list[str]:
    lines = []
    for offered in clauses:
        units = [given for name in offered.units for given in attackers if uncounted(given) == name]
        if offered.suggested and (units or not offered.units):
            path = offered.paths[0] if offered.paths else ()
            blanks = {"units": units[: offered.suggested], "party": units, "path": path}
            words = {name: " ".join(value) for name, value in blanks.items()}
            lines.append(_OPTIONAL.sub("", offered.line).format(**words))
    return list(dict.fromkeys(lines))


def _heading(target: Target, attackers: Sequence[str]) -> str:
    return _OPTIONAL.sub("", target.line).format(units=" ".join(attackers)).strip()


def _lacking(offered: AttackClause, order: Order, around: Collection[str]) -> AttackClause | None:
    """As much of a clause as the order does not give. `around` is the hexes next to its start."""
    opening = _OPTIONAL.sub("", offered.line).partition("{")[0]
    given = [clause for clause in getattr(order, "clauses", ()) if opening in clause.text()]
    if "{party}" not in offered.line:
        return None if given else offered
    # A line that names nobody is for all who could take its path, and a new one would overrule it.
    if any(path[0] in around for clause in given if not clause.units for path in clause.paths):
        return None
    named = {name for clause in given for name in clause.units}
    units = [name for name in offered.units if name not in named]
    return replace(offered, units=units) if units else None


class Drafter:
    """It works on the writer's view, for the letter that is due from him."""

    def __init__(self, game: Game[Any], position: Position, wanted: Due) -> None:
        self._game, self._view, self._wanted = game, position.seen_by(wanted.side), wanted

    def _targets(self, play: Play, phase: object) -> Sequence[Target]:
        if not isinstance(phase, Phase):
            return ()
        offers = self._game.offers(play.scratch(), self._wanted.side, phase)
        return offers.targets if offers else ()

    def suggestions(self) -> list[list[str]]:
        """Each attack that can have contingencies, made with every unit that could join it."""
        attacks, present = [], set(self._game.unit_names(self._view))
        for target in self._targets(self._game.play(self._view), self._game.next_step(self._view)):
            attackers = [name for name in target.sums[-1].attackers if name in present]
            if lines := [f"  {line}" for line in _suggested(target.clauses, attackers)]:
                attack = [_heading(target, attackers), *lines]
                is_doubtful = target.shifts or (target.table and target.table.by_difference)
                if not is_doubtful or self._is_legal(attack):
                    # Two columns are kept for the `# ` that goes before each line.
                    attacks.append([line[2:] for line in folded(f"  {part}" for part in attack)])
        return attacks

    def _is_legal(self, lines: Sequence[str]) -> bool:
        envelope = ["game draft", f"side {self._wanted.side}", f"letter {self._wanted.letter}"]
        return not self._read("\n".join([*envelope, *lines, "end"]))[1]

    def fill(self, text: str) -> str:
        """The letter with the lines that its attacks lack, and laid out for the mail."""
        letter, faults = self._read(text)
        if letter is None or faults:
            raise PbmError(f"mend the letter first, with `pbm check`: {faults[0]}")
        lines = text.split("\n")
        for order, additions in reversed(list(self._additions(letter))):
            below = self._end_of(order, letter, lines)
            for addition in reversed(additions):
                tried = [*lines[:below], *folded([f"  {addition}"]), *lines[below:]]
                lines = lines if self._read("\n".join(tried))[1] else tried
        neat = tidied(filled := "\n".join(lines))
        return neat if self._orders_in(neat) == self._orders_in(filled) else filled

    def _orders_in(self, text: str) -> list[str] | None:
        letter, faults = self._read(text)
        if letter is None or faults:
            return None
        orders = (order for section in letter.sections for order in section.orders)
        return list(lines_of([*letter.standing, *orders]))

    def _read(self, text: str) -> tuple[Letter | None, list[Remark]]:
        reading = read_letter(text, self._game, self._view)
        if (letter := reading.letter) is None or reading.faults:
            return letter, reading.faults
        if (letter.side, letter.number) != (self._wanted.side, self._wanted.letter):
            message = f"letter {self._wanted.letter} is what is due from {self._wanted.side}"
            return letter, [Remark("fault", 0, message)]
        return letter, judge(self._game, self._view, self._wanted, letter).faults

    def _additions(self, letter: Letter) -> Iterator[tuple[Order, list[str]]]:
        for number, section in enumerate(letter.sections):
            play, phase = self._before(letter, number)
            if not isinstance(phase, Phase):
                continue
            targets = self._targets(play, phase)
            members = partial(phase.stack, play, letter.side)
            for order in filter(None, stacks.spell_out(play, section.orders, members)):
                attackers = getattr(order, "units", ())
                for target in (t for t in targets if _heading(t, attackers) == order.text()):
                    near = self._game.world.map.neighbours
                    lacking = (_lacking(r, order, near.get(r.start, ())) for r in target.clauses)
                    yield order, _suggested(list(filter(None, lacking)), attackers)

    def _before(self, letter: Letter, number: int) -> tuple[Play, object]:
        """The position in which a section will be played, if all goes as its writer plans."""
        if not number:
            return self._game.play(self._view.copy()), self._game.next_step(self._view)
        earlier = replace(letter, sections=letter.sections[:number])
        play = judge(self._game, self._view, self._wanted, earlier).play.scratch()
        return play, loop.rehearse(
            self._game, play, letter.side, letter.sections[number].kind or ""
        )

    def _end_of(self, order: Order, letter: Letter, lines: Sequence[str]) -> int:
        """The number of the order's last line, with its clauses and any line that it runs on to."""
        others = [*letter.standing, *(o for section in letter.sections for o in section.orders)]
        starts = {*(other.line for other in others), *(s.line for s in letter.sections)}
        last = start = max(part.line for part in (order, *getattr(order, "clauses", ())))
        for number, line in enumerate(lines[start:], start=start + 1):
            words = [word.casefold() for word in words_in(line)]
            if number in starts or words == ["end"]:
                break
            last = number if words else last
        return last
