"""Naval Zones: those that are open to a side, and its ports in them."""

from pbm.engine.play import kept
from pbm.games.gulf.board import Board
from pbm.games.gulf.scenario import Zone, foe


@kept
def open_to(board: Board, side: str) -> list[Zone]:
    def all_held(towns: tuple[str, ...], by: str) -> bool:
        return all(board.holder(board.ground.find(town)) == by for town in towns)

    zones = (
        zone for zone in board.scenario.zones if zone.side == side and all_held(zone.needs, side)
    )
    return [zone for zone in zones if not (zone.denied_by and all_held(zone.denied_by, foe(side)))]


def group_at(board: Board, side: str, hex_: str) -> str | None:
    return next(
        (z.group for z in open_to(board, side) if hex_ in board.ground.having(z.feature)), None
    )


def is_friendly(board: Board, side: str, hex_: str) -> bool:
    """A pro-US neutral's ports and airfields serve NATO."""
    is_host = board.ground.country[hex_] in board.track("hosts", ()) and side == "nato"
    return board.holder(hex_) == side or (is_host and board.holder(hex_) != foe(side))


def source_ports(board: Board, side: str) -> frozenset[str]:
    features = (zone.feature for zone in open_to(board, side) if zone.is_source)
    return frozenset(
        p
        for p in board.ground.ports & board.ground.having(*features)
        if is_friendly(board, side, p)
    )
