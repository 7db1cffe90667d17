"""Combat P, Air Superiority and Observation Helicopters: which enemy hexes are spotted."""

from collections.abc import Iterable

from pbm.games.red_star.board import Board, Mark, Piece, foe, ids
from pbm.games.red_star.events import Observing
from pbm.games.red_star.scenario import US, USSR
from pbm.games.red_star.sight import FARTHEST

OBSERVED_RADIUS = 5
SUPPORT_TURNS = 2


def has_air_support(board: Board) -> bool:
    """Whether the scenario gives the US the air in this turn."""
    called = board.track("support")
    is_on_call = called is not None and board.turn < called + SUPPORT_TURNS  # Scenario Eight
    return board.scenario.air == "always" or is_on_call


def has_air_superiority(board: Board, side: str) -> bool:
    return side == US and has_air_support(board) and "observation" not in board.options


class Watch:
    """What one side's units can spot. A dummy passes for a unit, so this hangs on no secret."""

    def __init__(self, board: Board, side: str) -> None:
        self._board, self._side = board, side
        # Results: a crippled unit does not spot. Helicopters H: nor does a gunship.
        self._posts = {piece.place for piece in board.troops(side) if not piece.is_crippled}
        self._observers = [h.place for h in board.helicopters(side) if Mark.OBSERVING in h.marks]
        self._from_the_air = has_air_superiority(board, side)

    def spots(self, hex_: str) -> bool:
        """Whether the enemy units in a hex are spotted. One marked unit betrays its whole stack."""
        stack = self._board.at(hex_, foe(self._side))
        return any(Mark.SPOTTED in p.marks or Mark.OBSERVED in p.marks for p in stack) or self.sees(
            hex_
        )

    def guides_a_strike(self, hex_: str) -> bool:
        """Airstrikes E: in cover, a marker that only air superiority keeps up is not enough."""
        if self._from_the_air and not self._is_near(hex_, self._posts, FARTHEST):
            return False
        return self.spots(hex_)

    def sees(self, hex_: str) -> bool:
        """Whether any enemy unit would be spotted there, without having given itself away."""
        board = self._board
        if self._from_the_air and hex_ not in board.ground.covering:
            return True
        return self.observes(hex_) or not self._posts.isdisjoint(board.sight.view(hex_))  # P2

    def observes(self, hex_: str) -> bool:
        """Observation, General Rule and B."""
        in_cover = hex_ in self._board.ground.covering
        return self._is_near(hex_, self._observers, 0 if in_cover else OBSERVED_RADIUS)

    def hears(self, hex_: str) -> bool:
        """Whether a unit that fires from a hex is spotted there (P1, Air Superiority A)."""
        return self._from_the_air or self._is_near(hex_, self._posts, FARTHEST)

    def is_overflown(self, hex_: str) -> bool:
        return self._is_near(hex_, self._observers, OBSERVED_RADIUS)

    def _is_near(self, hex_: str, posts: Iterable[str], radius: int) -> bool:
        return any(self._board.map.distance(hex_, post) <= radius for post in posts)


def give_away(board: Board, side: str, firers: Iterable[Piece]) -> None:
    """Mark the units that are spotted because they fire."""
    watch = Watch(board, foe(side))
    troops = [piece for piece in firers if not piece.counter.is_helicopter]
    board.mark((piece for piece in troops if watch.hears(piece.place)), Mark.SPOTTED)
    board.mark((p for p in troops if watch.is_overflown(p.place)), Mark.OBSERVED)  # Observation B


def lose_contact(board: Board, side: str) -> None:
    """P1: the markers that a side can no longer keep up."""
    watch = Watch(board, side)
    marked = (piece for piece in board.troops(foe(side)) if Mark.SPOTTED in piece.marks)
    board.unmark([piece for piece in marked if not watch.hears(piece.place)], Mark.SPOTTED)


def observe(board: Board, helicopter: Piece) -> None:
    """The markers outlast the helicopter's stay (Observation A, C and D)."""
    board.mark([helicopter], Mark.OBSERVING)
    watch = Watch(board, US)
    seen = [piece for piece in board.troops(USSR) if watch.observes(piece.place)]
    new = [piece for piece in seen if Mark.OBSERVED not in piece.marks]
    board.tell(Observing(unit=helicopter.id, hex=helicopter.place, seen=ids(new)), "Observation")
    board.mark(new, Mark.OBSERVED)


def end_observation(board: Board) -> None:
    """Observation A"""
    board.unmark([*board.helicopters(), *board.troops(USSR)], Mark.OBSERVING, Mark.OBSERVED)
