"""10.0 Headquarters: Reaction, and its ratings."""

from pbm.engine import events
from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.position import Unit
from pbm.engine.steps import Action, DiceStep, Roll
from pbm.games.moscow.board import Board
from pbm.games.moscow.orders import Swap

ALERT_DISTANCE = 5  # 10.22


def alerted(board: Board, side: str) -> list[Unit]:
    """The side's army HQs that are near the enemy, on the lowest hex first (23.24)."""
    hqs = [unit for unit in board.land_units(side) if board.counter(unit).kind == "army HQ"]
    foes = board.units_of(board.foe(side)) if hqs else ()  # 3.31: air units are units too
    enemies = {unit.place for unit in foes if unit.place in board.map.hexes}
    near = [
        h for h in hqs if any(board.map.distance(h.place, e) <= ALERT_DISTANCE for e in enemies)
    ]
    return sorted(near, key=lambda hq: hq.place)


def radius(board: Board, side: str) -> int:
    return board.charts.radius[board.alliance(side)]  # 10.23


class RateHeadquarters(Action[Board]):
    """10.24: an HQ gets its rating the first time that it is alerted."""

    name = "rate-headquarters"
    side: str

    def run(self, board: Board) -> None:
        unrated = [hq for hq in alerted(board, self.side) if "rating" not in hq.marks]
        board.then(*(RatingRoll(hq=hq.id) for hq in unrated))


class RatingRoll(DiceStep[Board]):
    name = "rating-roll"
    hq: str

    def purpose(self) -> str:
        return f"Reaction Rating of {self.hq}"

    def resolve(self, board: Board, roll: Roll) -> bool:
        rating = board.charts.rating[roll.die]
        change = events.mark(self.hq, "rating", rating)
        board.emit("rated", "10.24", [change], unit=self.hq, roll=roll.number, rating=rating)
        return True

    def rehearse(self, board: Board) -> None:
        best = max(board.charts.rating.values())
        board.emit("step", "10.24", [events.mark(self.hq, "rating", best)])


class Command:
    """Which units the HQs can move in one Reaction Phase, by where all stood at its start."""

    def __init__(self, board: Board, side: str) -> None:
        self.ratings = {
            h.id: h.marks["rating"] for h in alerted(board, side) if h.marks.get("rating")
        }
        self._radius = radius(board, side)
        self._within = {
            unit.id: [
                hq
                for hq in self.ratings
                if board.map.distance(unit.place, board.unit(hq).place) <= self._radius
            ]
            for unit in board.land_units(side)
        }
        self._moved_by: dict[str, list[str]] = {hq: [] for hq in self.ratings}

    def reaches(self, unit: Unit) -> bool:
        return bool(self._within[unit.id])

    def admit(self, unit: Unit) -> None:
        if not self.ratings:
            message = "no army HQ of yours is within five hexes of the enemy and rated above 0"
            raise IllegalOrderError("10.22", message, "no unit can react")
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
    return [unit for unit in board.land_units(side) if "rating" in unit.marks]


def swap(board: Board, side: str, order: Swap) -> None:
    """10.25"""
    with board.judging(order):
        first, second = (board.in_play(side, name, "10.25") for name in (order.first, order.second))
        for hq in (first, second):
            if "rating" not in hq.marks:
                message = f"{hq.id} is not an army HQ with a Reaction Rating"
                raise IllegalOrderError("10.25", message, "only rated HQs can swap")
        changes = [
            events.mark(first.id, "rating", second.marks["rating"]),
            events.mark(second.id, "rating", first.marks["rating"]),
        ]
        board.emit("ratings-swapped", "10.25", changes, units=[first.id, second.id])
