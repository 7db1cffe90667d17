"""What the air units can be sent to do."""

from collections.abc import Iterator
from functools import partial

from pbm.engine.offers import UnitOrder, gathered
from pbm.games.gulf import strikes, theaters
from pbm.games.gulf.board import Board
from pbm.games.gulf.offers.unit_orders import can, costs
from pbm.games.gulf.orders import DeepStrike, Strike, Superiority, Transfer
from pbm.games.gulf.scenario import foe


def of_air(board: Board, side: str) -> Iterator[UnitOrder]:
    everywhere = board.scenario.theaters
    for name in (unit.id for unit in theaters.in_box(board, side, theaters.AVAILABLE)):
        patrols = (Superiority(units=(name,), theater=theater) for theater in everywhere)
        if places := [o.theater for o in patrols if can(board, theaters.commit, side, o)]:
            yield UnitOrder(name, "superiority", "superiority {units} in {hex}", places, stays=True)
        for aim in ("logistics", "runways"):
            raids = (DeepStrike(target=aim, theater=theater, unit=name) for theater in everywhere)
            if places := [o.theater for o in raids if can(board, strikes.declare, side, o)]:
                yield UnitOrder(name, f"deep {aim}", f"deep {aim} {{hex}} with {name}", places)
        moves = (Transfer(units=(name,), theater=theater) for theater in everywhere)
        if places := [o.theater for o in moves if can(board, theaters.order_transfer, side, o)]:
            yield UnitOrder(name, "transfer", "transfer {units} to {hex}", places)


def of_strikes(board: Board, side: str, segment: str) -> Iterator[UnitOrder]:
    declare, held = partial(strikes.declare, segment=segment), sorted(board.hexes_of(foe(side)))
    for name in (unit.id for unit in theaters.in_box(board, side, theaters.AVAILABLE)):
        if places := [h for h in held if can(board, declare, side, Strike(hex=h, unit=name))]:
            line = f"strike {{hex}} with {name}"
            told = gathered({h: costs(board, side, Strike(hex=h, unit=name)) for h in places})
            one = "One unit strikes a hex."
            yield UnitOrder(name, "strike", line, places, estimate=one, alerts=told)
    for theater in board.scenario.theaters:
        note = f"It joins the strike that you ordered last, which must be in {theater}."
        for unit in theaters.patrols(board, side, theater):
            yield UnitOrder(unit.id, "escort", "escort {units}", estimate=note)
