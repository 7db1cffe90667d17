"""The moves that the rules demand. Those that a letter leaves out are made after its own."""

from collections.abc import Iterator

from pbm.engine.letter import allows
from pbm.engine.order_steps import OrderStep
from pbm.engine.position import Unit
from pbm.engine.steps import Action
from pbm.games.gulf import events as told
from pbm.games.gulf import homeward, impulses, movement, new_units, stacking
from pbm.games.gulf.board import Board, Mark
from pbm.games.gulf.marching import Marching
from pbm.games.gulf.orders import Enter, Exit, Move


def _way_back(board: Board, unit: Unit) -> Iterator[tuple[str, OrderStep[Board]]]:
    """A unit on the off-map net is back after one turn: here, as near its side's home as fits."""
    gates = (h for h in new_units.entry_places(board, unit) if stacking.has_room(board, h, [unit]))
    for hex_ in board.map.nearest(list(gates), board.home(unit.side))[:1]:
        order = Enter(units=(unit.id,), hex=hex_)
        yield Exit.rule, new_units.Entering(side=unit.side, unit=unit.id, order=order)


def _way_home(board: Board, unit: Unit) -> Iterator[tuple[str, OrderStep[Board]]]:
    is_free = Mark.MOVED not in unit.marks and allows(
        movement.check_is_not_the_rearguard, board, unit
    )
    if is_free and (path := homeward.quickest_march(board, unit)):
        order = Move(units=(unit.id,), path=path)
        yield homeward.RULE, Marching(side=unit.side, unit=unit.id, order=order)


def _duties(board: Board, side: str) -> Iterator[tuple[str, str, OrderStep[Board]]]:
    """Each with its unit and its rule."""
    for unit in new_units.due(board, side):
        if new_units.is_on_the_net(unit) and not impulses.why_idle(board, unit):
            yield from ((unit.id, *duty) for duty in _way_back(board, unit))
    for unit in impulses.operating(board, side):
        yield from ((unit.id, *duty) for duty in _way_home(board, unit))


def warn(board: Board, side: str) -> None:
    """`board` is a dry run, on which the letter's moves have been made."""
    for name, rule, _ in _duties(board, side):
        message = f"{name} must move and has no order, so it will be moved for you"
        board.warn(None, rule, message, "give it an order to choose its way")


def steps(board: Board, side: str) -> list["Compelling"]:
    if board.predates(2):
        return []
    return [Compelling(side=side, unit=name) for name, _, _ in _duties(board, side)]


class Compelling(Action[Board]):
    """The way is found only now, since the units before it have taken up room."""

    name = "compelling"

    side: str
    unit: str

    def run(self, board: Board) -> None:
        unit = board.unit(self.unit)
        way = _way_back if new_units.is_on_the_net(unit) else _way_home
        for rule, step in way(board, unit):
            board.tell(told.Compelled(side=self.side, unit=self.unit), rule)
            board.then(step)
