"""What a side's Production Points can buy."""

from collections.abc import Iterator

from pbm.engine.offers import Shop, Ware
from pbm.games.ww3 import forces, industry, kinds, production
from pbm.games.ww3.board import Board
from pbm.games.ww3.charts import Price
from pbm.games.ww3.kinds import LAND


def of(board: Board, side: str) -> Shop | None:
    if not board.scenario.has_production:
        return None
    points, note = industry.points(board, side), "Points that you do not spend are lost."
    wares = [ware for ware in _wares(board, side, points) if ware.price <= points]
    if any(ware.note.endswith("*") for ware in wares):
        note += " * A stand-in price, not the publisher's."
    return Shop("Production Points", points, wares, note)


def _wares(board: Board, side: str, points: int) -> Iterator[Ware]:
    def ware(label: str, line: str, title: str, price: Price, most: int) -> Ware:
        ready = board.turn + price.turns
        when = f"for turn {ready}" if ready <= board.scenario.last_turn else "after the game"
        note = f"{title}: {price.points} each, {when}{'*' * price.is_stand_in}"
        return Ware(label, line, price.points, most, note)

    for what, price in production.catalogue(board, side).items():
        title = kinds.TITLES[what.partition("-")[2] or LAND]
        yield ware(f"build {what}", f"build {{count}} {what}", title, price, points)
    for work, able in (
        ("rebuild", production.rebuildable(board, side)),
        ("refit", production.refittable(board, side)),
    ):
        for name, force in forces.grouped(able).items():
            title = kinds.TITLES[kinds.face(force[0])]
            price = board.charts.prices[kinds.kind(force[0]), work]
            yield ware(f"{work} {name}", f"{work} {{count}}x{name}", title, price, len(force))
