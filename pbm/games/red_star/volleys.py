"""Sequence of Play, segments 2 to 4: resolves a side's attacks, in the order of its letter."""

from collections.abc import Sequence

from pbm.engine.steps import Action
from pbm.games.red_star import (
    airstrikes,
    breakdown,
    hidden,
    plans,
    results,
    spotting,
    stacking,
    tray,
    weapons,
)
from pbm.games.red_star.board import EXPENDED, Board, Mark, Piece, foe, ids
from pbm.games.red_star.events import SegmentBegun
from pbm.games.red_star.fire import Gunnery
from pbm.games.red_star.plans import Attack, Segment


class FireSegment(Action[Board]):
    """The attacks are all stated before any is resolved."""

    name = "fire-segment"
    side: str
    segment: Segment

    def run(self, board: Board) -> None:
        agenda = plans.attacks(board, self.side, self.segment)
        board.unmark(board.troops(foe(self.side)), Mark.GUEST)
        attacks = agenda.rest()
        if self.segment == "bombard":
            agenda.write(attacks := _allocate(board, self.side, attacks))
        if not attacks:
            return
        hexes = [attack.hex for attack in attacks]
        board.tell(SegmentBegun(side=self.side, segment=self.segment, hexes=hexes), "Sequence")
        for hex_ in hexes if self.segment == "bombard" else ():
            _break_down(board, board.at(hex_, foe(self.side)))
        board.then(Volleys(side=self.side, segment=self.segment))


def _allocate(board: Board, side: str, attacks: Sequence[Attack]) -> list[Attack]:
    """An order that names a unit follows it. Those that then meet in a hex combine (Combat A)."""
    by_hex: dict[str, Attack] = {}
    for written in attacks:
        quarry = board.find(written.targets[0]) if written.targets else None
        attack = written.model_copy(update={"hex": quarry.place}) if quarry else written
        if not _can_be_made(board, side, attack, board.at(attack.hex, foe(side)), "bombard"):
            continue
        if earlier := by_hex.get(attack.hex):
            sums = {
                f: getattr(earlier, f) + getattr(attack, f) for f in ("units", "tripled", "strikes")
            }
            attack = earlier.model_copy(update=sums)
        by_hex[attack.hex] = attack
    return list(by_hex.values())


def _break_down(board: Board, pieces: Sequence[Piece]) -> None:
    for piece in pieces:
        if piece.counter.points > 1:
            breakdown.break_down(board, piece, "Combat R")


class Volleys(Action[Board]):
    """Runs again after each attack, until none is left."""

    name = "volleys"
    side: str
    segment: Segment

    def run(self, board: Board) -> None:
        agenda = plans.attacks(board, self.side, self.segment)
        while attack := agenda.take():
            targets = self._targets(board, attack)
            is_moot = attack.at_mover and not targets
            if not is_moot and _can_be_made(board, self.side, attack, targets, self.segment):
                self._open_fire(board, attack)
                board.then(self)
                return

    def _targets(self, board: Board, attack: Attack) -> list[Piece]:
        stack = board.at(attack.hex, foe(self.side))
        if attack.at_mover:
            return [piece for piece in stack if Mark.LEAVING in piece.marks]
        hosts = [piece for piece in stack if Mark.GUEST not in piece.marks]
        return [p for p in hosts if self.segment == "bombard" or p.id in attack.targets]

    def _open_fire(self, board: Board, attack: Attack) -> None:
        side = self.side
        firers, strikes = _still_able(board, side, attack)
        if self.segment == "bombard":
            _break_down(board, self._targets(board, attack))  # Weapons E
            if attack.at_mover and stacking.room(board, attack.hex, foe(side)) < 0:
                board.mark(self._targets(board, attack), Mark.BURST)
        hidden.turn_up(board, self._targets(board, attack))
        targets = self._targets(board, attack)
        if targets and not weapons.is_hard(targets):
            firers = _less_missiles(board, firers, attack.hex)
        board.mark(firers, Mark.FIRED)
        spotting.give_away(board, side, firers)
        hidden.look(board, keeping=ids(targets))
        air = airstrikes.expend(board, side, strikes)
        if targets and (firers or air):
            terms = [*weapons.volley(board, firers, targets, attack.tripled), *air]
            defense = [weapons.defense(board, target) for target in targets]
            is_whole = self.segment == "fire" or attack.combined
            groups = [defense] if is_whole else [[term] for term in defense]  # Combat R2
            how = "opportunity" if attack.at_mover else self.segment
            results.declare(board, side, how, terms, groups, self._guests(board, attack))
            board.mark(targets if attack.at_mover else (), Mark.LEAVING, "missed")
        _expend(board, firers, attack.tripled)
        hidden.then_look(board)

    def _guests(self, board: Board, attack: Attack) -> list[Piece]:
        """Results: units that have retreated into the hex share the first roll against it."""
        stack = () if attack.at_mover else board.at(attack.hex, foe(self.side))
        return [piece for piece in stack if piece.marks.get(Mark.GUEST) is True]


def _less_missiles(board: Board, firers: Sequence[Piece], hex_: str) -> list[Piece]:
    """Weapons F: a target that was face down may have turned out to be soft."""
    for firer in firers:
        if firer.counter.is_missile:
            why = "missiles fire only at hard targets"
            plans.lapse(board, firer.side, "Weapons F", f"fire {hex_} with {firer.code}", why)
    return [firer for firer in firers if not firer.counter.is_missile]


def _still_able(board: Board, side: str, attack: Attack) -> tuple[list[Piece], int]:
    """Combat P: the hex must be spotted at the instant of the attack."""
    gunnery, pieces = Gunnery(board, side), filter(None, map(board.find, attack.units))
    firers = [piece for piece in pieces if not gunnery.objection(piece, attack.hex)]
    return firers, attack.strikes if airstrikes.can_find(board, gunnery, attack.hex) else 0


def _can_be_made(
    board: Board, side: str, attack: Attack, targets: Sequence[Piece], segment: Segment
) -> bool:
    """If it cannot, it lapses, and its units have not fired."""
    if targets and any(_still_able(board, side, attack)):
        return True
    why = "none of its units can fire there now" if targets else "its target is not there"
    plans.lapse(board, side, "Combat", f"{segment} {attack.hex}", why)
    return False


def _expend(board: Board, firers: Sequence[Piece], tripled: Sequence[str]) -> None:
    """Weapons F and G, and Helicopters A. Scenario Six keeps its OTOWs for resupply."""
    once = [firer for firer in firers if firer.counter.fires_once]
    emptied = [f for f in once if board.scenario.resupply and f.counter.is_missile]
    board.mark(emptied, Mark.EMPTY)
    tray.remove(board, [f for f in once if f not in emptied], EXPENDED, "Weapons F", "one-shot")
    spent = [firer for firer in firers if firer.code in tripled and firer not in once]
    tray.remove(board, spent, EXPENDED, "Weapons G", "tripled")
