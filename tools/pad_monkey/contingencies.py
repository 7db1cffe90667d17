"""Plays a letter with random dice, and sees where its retreats and advances end."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any

from pbm.engine import loop
from pbm.engine.game import Game
from pbm.engine.offers import uncounted
from pbm.engine.play import Play
from pbm.engine.steps import DiceStep, Roll

_ROLLS = 400


@dataclass
class Outcome:
    as_drawn: int = 0
    after_other_battles: int = 0
    """Played elsewhere, when the dice of an earlier battle had changed the ground."""
    elsewhere: list[str] = field(default_factory=list)


class _Watcher:
    def __init__(self, play: Play, attacks: Sequence[Any]) -> None:
        self.outcome, self._attacks, self._fought = Outcome(), attacks, list[Any]()
        self._places = self._before = self._where(play)

    def _where(self, play: Play) -> dict[str, str]:
        return {name: unit.place for name, unit in play.position.units.items()}

    def __call__(self, play: Play, step: Any) -> None:
        now = self._where(play)
        if isinstance(step, DiceStep) and step.name == "battle":
            self._fought.append(self._attacks[step.model_dump()["number"] - 1])
            self._before = self._places
        elif self._fought and step.name == "retreat":
            self._note(self._retreats(play, step, now))
        elif self._fought and step.name == "pursuit" and hasattr(step, "fight"):
            self._note(self._pursuit(step, now))
        elif self._fought and step.name in ("advance", "advancing") and hasattr(step, "units"):
            self._note(self._advances(play, step, now))
        self._places = now

    def _note(self, findings: Iterator[tuple[bool, str]]) -> None:
        for is_as_drawn, what in findings:
            if is_as_drawn:
                self.outcome.as_drawn += 1
            elif self._fought[1:]:
                self.outcome.after_other_battles += 1
            else:
                self.outcome.elsewhere.append(what)

    def _retreats(self, play: Play, step: Any, now: dict[str, str]) -> Iterator[tuple[bool, str]]:
        attack = self._fought[-1]
        units = step.units if hasattr(step, "units") else [step.unit]
        for name in (name for name in units if now[name] != self._places[name]):
            who = "attacker" if name in attack.units else "defender"
            lines = (c for c in attack.clauses if getattr(c, "who", "") == who)
            paths = [c.paths[0] for c in lines if name in (c.units or [name])]
            if ends := [path[step.length - 1] for path in paths if len(path) >= step.length]:
                yield now[name] in ends, f"{name} retreated to {now[name]}, and not {ends[0]}"

    def _pursuit(self, step: Any, now: dict[str, str]) -> Iterator[tuple[bool, str]]:
        """In a classic game, only as many go as the settings allow."""
        lines = [clause for clause in self._fought[-1].clauses if clause.order == "advance"]
        for name in (name for name in step.fight.attackers if now[name] != self._places[name]):
            goals = [line.hex for line in lines if name in line.units]
            yield now[name] in goals, f"{name} advanced to {now[name]}, and not to one of {goals}"

    def _advances(self, play: Play, step: Any, now: dict[str, str]) -> Iterator[tuple[bool, str]]:
        attack = self._fought[-1]
        target = attack.written("hex")[0]
        lines = [clause for clause in attack.clauses if clause.order == "advance"]
        if hasattr(step, "hex"):  # a force advances line by line, and is counted
            wanted = sum(int(name.removesuffix(f"x{uncounted(name)}")) for name in step.order.units)
            went = sum(now[name] == step.hex != self._places[name] for name in step.units)
            yield went == wanted, f"{went} advanced to {step.hex}, and not {wanted}"
            return
        side = play.unit(attack.units[0]).side
        is_held = any(unit.side != side for unit in play.position.at(target))
        for name in () if is_held else (n for n in step.units if play.unit(n).side == side):
            own = [line for line in lines if name in line.units]
            is_sure = any(not getattr(line, "results", ()) for line in own)
            has_moved = now[name] != self._places[name]
            if own and (has_moved or (is_sure and now[name] == self._before[name])):
                goals = [line.hex or target for line in own]
                yield now[name] in goals, f"{name} advanced to {now[name]}, and not {goals[0]}"


def play_out(game: Game[Any], play: Play, orders: Sequence[Any], chance: Random) -> Outcome:
    """`play` has taken the letter. It goes on until somebody must write."""
    attacks = [order for order in orders if order.order in ("attack", "nuke", "strike")]
    watcher = _Watcher(play, attacks)
    if any(order.order == "attack" and order.clauses for order in attacks):
        rolls = [Roll(number, chance.randint(1, 6)) for number in range(1, _ROLLS)]
        loop.run(game, play, rolls, watch=watcher)
    return watcher.outcome
