"""The computer's search: where each unit should stand, and which should attack what.

A game says what things are worth, all in one measure, in which a unit is worth about its strength.
The plan posts every unit where it adds most. It then draws units off, for one attack after another,
for as long as an attack gains more than their leaving loses.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

_ROUNDS, _MANY = 2, 8
_NEGLIGIBLE = 0.01
_THRIFT = 0.02
"""For each point of strength: what it might have gained in another attack."""


@dataclass(frozen=True, eq=False)
class Piece:
    id: str
    hex: str
    worth: float
    reach: Sequence[str] = ()
    """Where it can end the phase. Empty for one that takes no room, such as an aircraft."""


class Attacker(NamedTuple):
    piece: Piece
    hex: str
    strength: float


@dataclass(frozen=True, eq=False)
class Target:
    hex: str
    attackers: Sequence[Attacker]
    """Each piece that could join in, once for each hex from which it could."""
    gain: Callable[[Sequence[Attacker]], float]
    """What an attack by some of them can expect, less what it risks."""


Attacks = dict[Target, list[Attacker]]


@dataclass(frozen=True)
class Values:
    liking: Callable[[Piece, str], float] = lambda piece, hex_: 0
    """Of a hex for one piece, whoever else is there: nearness to a goal, cover, supply."""
    safety: Callable[[str, Sequence[Piece]], float] = lambda hex_, stack: 0
    """Minus what the enemy could gain there against this stack, which may be empty."""
    fits: Callable[[str, Sequence[Piece]], bool] = lambda hex_, stack: True


class Plan:
    def __init__(self, pieces: Iterable[Piece], values: Values) -> None:
        # Those with the fewest choices go first, so that nobody takes their only room.
        standing = (piece for piece in pieces if piece.reach)
        self._pieces = sorted(standing, key=lambda p: (min(len(p.reach), _MANY), -p.worth))
        self._values, self._engaged = values, set[Piece]()
        self._stacks: dict[str, list[Piece]] = defaultdict(list)
        self._safeties: dict[str, float] = {}
        self._likings: dict[Piece, dict[str, float]] = {
            piece: {hex_: values.liking(piece, hex_) for hex_ in piece.reach}
            for piece in self._pieces
        }
        self.posts: dict[Piece, str] = {}
        self._deploy()

    @property
    def moves(self) -> dict[Piece, str]:
        return {piece: hex_ for piece, hex_ in self.posts.items() if hex_ != piece.hex}

    def _safety(self, hex_: str) -> float:
        if hex_ not in self._safeties:
            self._safeties[hex_] = self._values.safety(hex_, self._stacks[hex_])
        return self._safeties[hex_]

    def _lift(self, piece: Piece) -> float:
        """It returns what the piece was adding."""
        if (hex_ := self.posts.pop(piece, None)) is None:
            return 0
        self._stacks[hex_].remove(piece)
        self._safeties.pop(hex_, None)
        return self._adds(piece, hex_)

    def _put(self, piece: Piece, hex_: str) -> None:
        self.posts[piece] = hex_
        self._stacks[hex_].append(piece)
        self._safeties.pop(hex_, None)

    def _adds(self, piece: Piece, hex_: str) -> float:
        held = self._values.safety(hex_, [*self._stacks[hex_], piece])
        return self._likings[piece][hex_] + held - self._safety(hex_)

    def _deploy(self) -> None:
        free = [piece for piece in self._pieces if piece not in self._engaged]
        for piece in free:
            self._lift(piece)
        for piece in free + [piece for piece in free if piece.reach[1:]] * (_ROUNDS - 1):
            was = self.posts.get(piece, piece.hex)
            self._lift(piece)
            self._put(piece, was if self._needs(was, piece) else self._best_post(piece))

    def _needs(self, hex_: str, piece: Piece) -> bool:
        """Whether the others fit there only with it, as they may with a headquarters."""
        others, fits = [p for p in self._stacks[hex_] if p is not piece], self._values.fits
        return bool(others[1:]) and not fits(hex_, others) and fits(hex_, [*others, piece])

    def _best_post(self, piece: Piece) -> str:
        if not piece.reach[1:]:
            return piece.reach[0]
        ranked = sorted(piece.reach, key=lambda h: (-self._adds(piece, h), h != piece.hex))
        roomy = (h for h in ranked if self._values.fits(h, [*self._stacks[h], piece]))
        return next(roomy, piece.hex if piece.hex in piece.reach else ranked[0])

    def attack(self, targets: Iterable[Target]) -> Attacks:
        """The attacks that are worth making, those that gain most for their strength first."""
        attacks: Attacks = {}
        waiting = {target: self._muster(target, [], _THRIFT) for target in targets}
        while waiting := {target: found for target, found in waiting.items() if found[1]}:
            best = max(waiting, key=lambda target: _yield_of(*waiting[target]))
            # An earlier attack may have taken its units.
            if (fresh := self._muster(best, [], _THRIFT)) == waiting[best]:
                attacks[best] = self._engage(waiting.pop(best)[1])
            else:
                waiting[best] = fresh
        for target, attackers in attacks.items():
            attackers += self._engage(self._muster(target, attackers, 0)[1])
        if any(attacker.piece.reach[1:] for each in attacks.values() for attacker in each):
            self._deploy()
        return attacks

    def _engage(self, attackers: list[Attacker]) -> list[Attacker]:
        for piece, hex_, _ in attackers:
            self._engaged.add(piece)
            if piece.reach:
                self._lift(piece)
                self._put(piece, hex_)
        return attackers

    def _muster(
        self, target: Target, sent: Sequence[Attacker], thrift: float
    ) -> tuple[float, list[Attacker]]:
        """The best further attackers, and what they gain. It leaves the plan as it found it."""
        free = (each for each in target.attackers if each.piece not in self._engaged)
        joined: dict[Piece, Attacker] = {}
        left: dict[Piece, str] = {}
        net, best, count = -target.gain(sent) if sent else 0, _NEGLIGIBLE, 0
        for attacker in sorted(free, key=self._keenness, reverse=True):
            piece, hex_, strength = attacker
            if piece in joined or not self._has_room(attacker, joined):
                continue
            joined[piece] = attacker
            net -= thrift * strength
            if piece.reach[1:]:
                left[piece] = self.posts[piece]
                net += -self._lift(piece) + self._adds(piece, hex_)
                self._put(piece, hex_)
            if (gain := net + target.gain([*sent, *joined.values()])) > best:
                best, count = gain, len(joined)
        for piece, hex_ in left.items():
            self._lift(piece)
            self._put(piece, hex_)
        return round(best, 6), list(joined.values())[:count]

    def _keenness(self, attacker: Attacker) -> float:
        """The strong go first, unless they are needed where they are."""
        piece, hex_, strength = attacker
        if not piece.reach[1:] or (post := self.posts[piece]) == hex_:
            return strength
        others = [other for other in self._stacks[post] if other is not piece]
        missed = self._safety(post) - self._values.safety(post, others)
        return strength - (missed + self._likings[piece][post] - self._likings[piece][hex_]) / 4

    def _has_room(self, attacker: Attacker, joined: Mapping[Piece, Attacker]) -> bool:
        """Pieces that could stand elsewhere will make way."""
        piece, hex_, _ = attacker
        if not piece.reach[1:]:
            return True
        if hex_ != self.posts[piece] and self._needs(self.posts[piece], piece):
            return False
        stack = self._stacks[hex_]
        staying = (p for p in stack if p in self._engaged or p in joined or not p.reach[1:])
        return self._values.fits(hex_, [*staying, piece])


def _yield_of(gain: float, attackers: Sequence[Attacker]) -> float:
    """Between the gain itself and the gain for each point, which would favour only skirmishes."""
    return float(gain / (1 + sum(attacker.strength for attacker in attackers)) ** 0.5)


def concentrate(targets: Iterable[Target]) -> Attacks:
    """For a phase in which nobody moves. The pieces have no `reach`."""
    return Plan((), Values()).attack(targets)
