"""The limits that the order pad counts in each letter, and the ways by which it finds a route."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from pbm.engine.grid.paths import Reach
from pbm.engine.offers import Target, UnitOrder
from pbm.engine.order_limits import (
    OPENED,
    Limit,
    Route,
    budget,
    capacity,
    duty,
    exclusion,
    needs,
    ordered,
    standing,
)
from pbm.games.red_star.model.board import Board, Piece, foe
from pbm.games.red_star.model.charts import POINT
from pbm.games.red_star.model.counters import GUNSHIPS
from pbm.games.red_star.rules import arrivals, helicopters, stacking
from pbm.games.red_star.rules.movement import Way

Limits = Iterator[Limit]
Pieces = Mapping[str, Piece]
"""By the names that the pad has for them."""

BREAK_DOWN, BRUSH = "break down", "brush aside"


class Roads:
    """One network for each class of unit, as far as any of them could go."""

    def __init__(self) -> None:
        self._networks: dict[object, dict[str, dict[str, tuple[int, int]]]] = {}

    def route(self, board: Board, piece: Piece) -> tuple[Route, set[str]]:
        """With all that it reaches if no friend is in the way, the enemy's hexes too."""
        counter, way, start = piece.counter, Way(board, piece), piece.place
        network = self._networks.setdefault(
            (counter.is_infantry, counter.is_hard, counter.points), {}
        )
        if start not in board.map.hexes:
            network[start := f"{start} {piece.code}"] = way.entries()

        def steps(here: str) -> Iterable[tuple[str, int]]:
            if here not in network:
                network[here] = way.hops(here)
            return ((there, empty) for there, (empty, _) in network[here].items())

        points = counter.move * POINT if piece.is_fit else 0
        reached = {*Reach(start, steps, points).cost, *network[start]} - {start}
        return Route(network, start, points), reached


def traffic(pieces: Pieces) -> Limit:
    sizes = {name: p.counter.points for name, p in pieces.items() if not p.counter.is_helicopter}
    message = f"{{hex}} can hold {stacking.LIMIT} stacking points, at every step (Stacking A)"
    return capacity(message, standing(sizes), stacking.LIMIT, in_order=True)


def _arrivals(pieces: Pieces, offered: Sequence[UnitOrder], verb: str, message: str) -> Limits:
    """Each unit comes on whole, or else each of its parts does."""
    wholes = {part: order.unit for order in offered for part in order.becomes}
    for name in (name for name, piece in pieces.items() if not piece.is_dummy):
        when = ordered(BREAK_DOWN, [wholes[name]]) if name in wholes else None
        counts = ordered(verb, [name]), ordered(BREAK_DOWN, [name])
        yield duty(f"{name} {message}", 1, *counts, when=when, if_able=verb == "enter")


def _of_kind(board: Board, pieces: Pieces, arrives: str) -> dict[str, Piece]:
    waiting = (
        (name, piece) for name, piece in pieces.items() if piece.place not in board.map.hexes
    )
    return {n: p for n, p in waiting if board.recruits[p.code].force.arrives == arrives}


def _column(names: Iterable[str], verb: str, most: int) -> Limits:
    count = ordered(verb, names)
    yield budget(f"{most} units of the column come on now (Scenario Seven)", most, count)
    if count.amounts:
        yield duty(
            "Bring on {short} more of the column (Scenario Seven)", most, count, if_able=True
        )


def gunships(board: Board, pieces: Pieces, verb: str) -> Limits:
    """Helicopters A, in halves, since two of one kind count as one."""

    def halves(some: Iterable[Piece]) -> dict[str, int]:
        return {p.id: 2 // GUNSHIPS[p.counter.name] for p in some if p.counter.name in GUNSHIPS}

    left = 2 * board.scenario.gunships - sum(halves(helicopters.chosen(board)).values())
    message = f"You have {board.scenario.gunships} gunships (Helicopters A)"
    yield budget(message, left, ordered(verb, halves(_of_kind(board, pieces, "air").values())))


def of_setup(board: Board, side: str, pieces: Pieces, offered: Sequence[UnitOrder]) -> Limits:
    yield from _arrivals(_of_kind(board, pieces, "setup"), offered, "place", "must be set up")
    column = (name for name, p in _of_kind(board, pieces, "column").items() if not p.is_dummy)
    yield from _column(column, "place", board.scenario.column.get(side, 0))
    yield from gunships(board, pieces, "place")
    flying = _of_kind(board, pieces, "air")
    yield Limit(
        message=f"A helicopter in {{hex}} needs a ground unit within {helicopters.START_WITHIN}",
        counts=[standing(name for name in pieces if name not in flying)],
        least=1,
        when=[ordered("place", list(flying))],
        by_hex=True,
        radius=helicopters.START_WITHIN,
    )


def of_movement(board: Board, side: str, pieces: Pieces, offered: Sequence[UnitOrder]) -> Limits:
    yield from _arrivals(_of_kind(board, pieces, "entry"), offered, "enter", "must enter")
    column = _of_kind(board, pieces, "column")
    yield from _column(list(column), "enter", arrivals.quota(board, side))
    infantry = [name for name, piece in pieces.items() if piece.counter.is_infantry]
    others = ordered("assault", (name for name in pieces if name not in infantry))
    message = "Infantry must go into {hex} first (Combat S)"
    yield needs(message, others, ordered("assault", infantry), first=True)
    points, most = (
        {n: p.counter.points for n, p in pieces.items()},
        stacking.LIMIT_ASSAULTING_A_TOWN,
    )
    message = f"{most} stacking points can assault the town in {{hex}} (Stacking A)"
    yield capacity(message, ordered("assault", points, board.ground.towns), most)
    yield from _brushing(board, side, pieces, [order for order in offered if order.verb == BRUSH])


def _brushing(board: Board, side: str, pieces: Pieces, offered: Sequence[UnitOrder]) -> Limits:
    """Where the crippled go is in the way of any later move, so this is done once, and last."""
    brushes = ordered(BRUSH, (order.unit for order in offered))
    yield budget("Type any further move that brushes the enemy aside", 1, brushes)
    message = "{hex} is either assaulted or brushed aside (Results)"
    yield exclusion(message, brushes, ordered("assault", list(pieces)), by_hex=True)
    for hex_ in sorted({hex_ for order in offered for hex_ in order.places}):
        stack = board.at(hex_, foe(side))
        near = board.ground.hops(stack[0].counter, hex_)
        free = [there for there in near if not board.at(there, foe(side))]
        yield Limit(
            message=f"The enemy in {hex_} needs an empty hex to be brushed into (Results)",
            counts=[standing(list(pieces), free, after=["move", "enter", BREAK_DOWN])],
            most=len(free) - 1,
            when=[ordered(BRUSH, brushes.amounts, [hex_])],
        )


def of_fire(board: Board, side: str, targets: Sequence[Target]) -> Limits:
    for enemy in board.troops(foe(side)):
        labels = [target.label for target in targets if enemy.id in target.line.split()]
        yield budget(f"{enemy.id} can be fired at once (Combat A)", 1, ordered(OPENED, labels))


def of_flight(board: Board, pieces: Pieces) -> Limits:
    yield from gunships(board, pieces, "fly")
    yield capacity("{hex} can take one drop (Airmobile)", ordered("drop", list(pieces)), 1)
