"""Combat P, Air Superiority, Observation and Hidden Movement: what is spotted, and so face up."""

from collections.abc import Iterable, Sequence

from pbm.engine import events
from pbm.engine.steps import Action
from pbm.games.red_star.model.board import WITHDRAWN, Board, Mark, Piece, foe, ids, in_order
from pbm.games.red_star.model.events import Concealed, Observing, Revealed
from pbm.games.red_star.model.ground import FARTHEST
from pbm.games.red_star.model.scenario import US, USSR

OBSERVED_RADIUS = 5
SUPPORT_TURNS = 2


def has_air_support(board: Board) -> bool:
    """Whether the scenario gives the US the air in this turn."""
    called = board.track("support")
    is_on_call = called is not None and board.turn < called + SUPPORT_TURNS  # Scenario Eight
    return board.scenario.air == "always" or is_on_call


def has_air_superiority(board: Board, side: str) -> bool:
    return side == US and has_air_support(board) and "observation" not in board.options


class Spotters:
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
        is_marked = any(Mark.SPOTTED in p.marks or Mark.OBSERVED in p.marks for p in stack)
        return is_marked or self.sees(hex_)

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
    watch = Spotters(board, foe(side))
    troops = [piece for piece in firers if not piece.counter.is_helicopter]
    board.mark((piece for piece in troops if watch.hears(piece.place)), Mark.SPOTTED)
    board.mark((p for p in troops if watch.is_overflown(p.place)), Mark.OBSERVED)  # Observation B


def lose_contact(board: Board, side: str) -> None:
    """P1: the markers that a side can no longer keep up."""
    watch = Spotters(board, side)
    marked = (piece for piece in board.troops(foe(side)) if Mark.SPOTTED in piece.marks)
    board.unmark([piece for piece in marked if not watch.hears(piece.place)], Mark.SPOTTED)


def observe(board: Board, helicopter: Piece) -> None:
    """The markers outlast the helicopter's stay (Observation A, C and D)."""
    board.mark([helicopter], Mark.OBSERVING)
    watch = Spotters(board, US)
    seen = [piece for piece in board.troops(USSR) if watch.observes(piece.place)]
    new = [piece for piece in seen if Mark.OBSERVED not in piece.marks]
    board.emit(Observing(unit=helicopter.id, hex=helicopter.place, seen=ids(new)), "Observation")
    board.mark(new, Mark.OBSERVED)


def end_observation(board: Board) -> None:
    """Observation A"""
    board.unmark([*board.helicopters(), *board.troops(USSR)], Mark.OBSERVING, Mark.OBSERVED)


HIDDEN_MOVEMENT = "Hidden Movement"


class Look(Action[Board]):
    """Follows each letter or answer that puts a unit somewhere, so that no check shows a face."""

    name = "look"

    def run(self, board: Board) -> None:
        look(board)


def then_look(board: Board) -> None:
    if board.is_hidden:
        board.then(Look())


def look(board: Board, keeping: Sequence[str] = ()) -> None:
    """Dummies go first, so that none is a scout. `keeping` stay face up, being under attack."""
    if not board.is_hidden:
        return
    turn_up(board, [piece for piece in _spotted(board) if piece.is_dummy])
    spotted = _spotted(board)
    turn_up(board, spotted)
    seen = {*ids(spotted), *keeping}
    for side in (US, USSR):
        if lost := [p for p in board.troops(side) if Mark.FACE in p.marks and p.id not in seen]:
            changes = [events.mark(piece.id, Mark.FACE.value, None) for piece in lost]
            board.emit(Concealed(side=side, units=in_order(ids(lost))), HIDDEN_MOVEMENT, changes)


def _spotted(board: Board) -> list[Piece]:
    spotters = {side: Spotters(board, foe(side)) for side in (US, USSR)}
    return [p for side in spotters for p in board.troops(side) if spotters[side].spots(p.place)]


def turn_up(board: Board, pieces: Sequence[Piece]) -> None:
    """A side's own view lacks the enemy's faces, and there they stay down."""
    known = [piece for piece in pieces if piece.is_face_down and piece.code]
    for side in (US, USSR):
        if real := [piece for piece in known if piece.side == side and not piece.is_dummy]:
            changes = [events.mark(piece.id, Mark.FACE.value, piece.code) for piece in real]
            shown = map(board.piece, in_order(ids(real)))
            faces = [(piece.id, piece.counter.model, piece.place) for piece in shown]
            board.emit(Revealed(side=side, faces=faces), HIDDEN_MOVEMENT, changes)
    dummies = [piece for piece in known if piece.is_dummy]
    for dummy in dummies:
        board.mark([dummy], Mark.FACE, dummy.code)
    board.remove(dummies, WITHDRAWN, HIDDEN_MOVEMENT, "dummy")


class Lookout:
    """Tells a moving unit where something would be turned face up."""

    def __init__(self, board: Board, mover: Piece) -> None:
        enemy = foe(mover.side)
        self._sight = board.sight
        self._watch = Spotters(board, enemy) if mover.is_face_down else None
        spots = not mover.is_crippled  # a dummy too, or its silence would betray it
        self._backs = {p.place for p in board.troops(enemy) if p.is_face_down and spots}

    def is_news(self, hex_: str) -> bool:
        if self._backs and not self._backs.isdisjoint(self._sight.view(hex_)):
            return True
        return self._watch is not None and self._watch.sees(hex_)
