"""10.0 Headquarters: Reaction, and its ratings."""

from pbm.engine import events
from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.position import Unit
from pbm.engine.steps import Action, DiceStep, Roll
from pbm.games.moscow.model.board import Board
from pbm.games.moscow.model.counters import Mark
from pbm.games.moscow.model.events import Rated, RatingsSwapped
from pbm.games.moscow.model.orders import Swap

ALERT_DISTANCE = 5  # 10.22


def alerted(board: Board, side: str) -> list[Unit]:
    """The side's army HQs that are near the enemy, on the lowest hex first (23.24)."""
    hqs = [unit for unit in board.land_units(side) if board.counter(unit).kind == "army HQ"]
    return sorted(_near_the_enemy(board, side, hqs), key=lambda hq: hq.place)


def _near_the_enemy(board: Board, side: str, units: list[Unit]) -> list[Unit]:
    """4.3: only the phasing enemy counts. His air units do too (3.31)."""
    foes = board.units_of(board.phasing_against(side)) if units else ()
    enemies, distance = {u.place for u in foes} & board.map.hexes.keys(), board.map.distance
    return [u for u in units if any(distance(u.place, hex_) <= ALERT_DISTANCE for hex_ in enemies)]


class RateHeadquarters(Action[Board]):
    """10.24: an HQ gets its rating the first time that it is alerted."""

    name = "rate-headquarters"
    side: str

    def run(self, board: Board) -> None:
        unrated = [hq for hq in alerted(board, self.side) if Mark.RATING not in hq.marks]
        board.then(*(RatingRoll(hq=hq.id) for hq in unrated))


class RatingRoll(DiceStep[Board]):
    name = "rating-roll"
    hq: str

    def purpose(self) -> str:
        return f"Reaction Rating of {self.hq}"

    def resolve(self, board: Board, roll: Roll) -> bool:
        rating = board.charts.rating[roll.die]
        change = events.mark(self.hq, Mark.RATING, rating)
        board.emit(Rated(unit=self.hq, roll=roll.number, rating=rating), "10.24", [change])
        return True

    def rehearse(self, board: Board) -> None:
        best = max(board.charts.rating.values())
        board.change(events.mark(self.hq, Mark.RATING, best), rule="10.24")


class Command:
    """Which units the HQs can move in one Reaction Phase, by where all stood at its start."""

    def __init__(self, board: Board, side: str) -> None:
        hqs = (hq for hq in alerted(board, side) if hq.marks.get(Mark.RATING))
        self.ratings = {hq.id: hq.marks[Mark.RATING] for hq in hqs}
        self._board, self._radius = board, board.charts.radius[board.alliance(side)]  # 10.23
        places, distance = {hq: board.unit(hq).place for hq in self.ratings}, board.map.distance
        self._within = {
            unit.id: [hq for hq, at in places.items() if distance(unit.place, at) <= self._radius]
            for unit in board.land_units(side)
        }
        self._moved_by: dict[str, list[str]] = {hq: [] for hq in self.ratings}

    def within(self, unit: Unit) -> list[str]:
        """The HQs that could move it."""
        return self._within.get(unit.id, [])

    def reaches(self, unit: Unit) -> bool:
        return bool(self.within(unit)) and not self._why_not(unit)

    def _why_not(self, unit: Unit) -> str:
        """4.3: the Soviet Player answers two player-turns."""
        board = self._board
        if not board.opposed(unit.side)[1:]:
            return ""
        if Mark.REACTED in unit.marks:
            return f"{unit.id} has reacted already in this game-turn"
        if _near_the_enemy(board, unit.side, [unit]):
            return ""
        return f"{unit.id} is more than five hexes from the phasing player's units"

    def note_the_moved(self) -> None:
        if len(self._board.sides) > 2:
            moved = self._board.surviving(n for names in self._moved_by.values() for n in names)
            self._board.mark(moved, Mark.REACTED, "4.3")

    def admit(self, unit: Unit) -> None:
        if not self.ratings:
            message = "no army HQ of yours is within five hexes of the enemy and rated above 0"
            raise IllegalOrderError("10.22", message, "no unit can react")
        if self._within.get(unit.id) and (why := self._why_not(unit)):
            raise IllegalOrderError("4.3", why, "leave it out")
        if not self.reaches(unit):
            message = f"{unit.id} is more than {self._radius} from {listing(self.ratings, 'or')}"
            raise IllegalOrderError("10.23", message, "move a unit that is nearer")
        if not self._assign(unit.id, set()):
            ratings = listing(f"{hq} moves {self.ratings[hq]}" for hq in self._within[unit.id])
            raise IllegalOrderError("10.24", f"{unit.id} is one unit too many", ratings)

    def _assign(self, name: str, tried: set[str]) -> bool:
        """Find the unit an HQ, handing other units on to their second choice if that helps."""
        for hq in self._within[name]:
            if hq in tried:
                continue
            tried.add(hq)
            moved = self._moved_by[hq]
            if len(moved) == self.ratings[hq]:
                handed_on = next((other for other in moved if self._assign(other, tried)), None)
                if handed_on is None:
                    continue
                moved.remove(handed_on)
            moved.append(name)
            return True
        return False


def rated(board: Board, side: str) -> list[Unit]:
    return [unit for unit in board.land_units(side) if Mark.RATING in unit.marks]


def swap(board: Board, side: str, order: Swap) -> None:
    """10.25"""
    with board.judging(order):
        first, second = (board.in_play(side, name, "10.25") for name in (order.first, order.second))
        for hq in (first, second):
            if Mark.RATING not in hq.marks:
                message = f"{hq.id} is not an army HQ with a Reaction Rating"
                raise IllegalOrderError("10.25", message, "only rated HQs can swap")
        changes = [
            events.mark(first.id, Mark.RATING, second.marks[Mark.RATING]),
            events.mark(second.id, Mark.RATING, first.marks[Mark.RATING]),
        ]
        board.emit(RatingsSwapped(units=[first.id, second.id]), "10.25", changes)
