"""Naval Zones: those that are open to a side, and its ports in them."""

from pbm.engine.play import cached
from pbm.games.gulf.board import Board
from pbm.games.gulf.scenario import NATO, NEUTRAL, Zone, foe


def _holds_all(board: Board, side: str, towns: tuple[str, ...]) -> bool:
    return all(board.holder(board.ground.find(town)) == side for town in towns)


def _is_open(board: Board, zone: Zone) -> bool:
    is_denied = zone.denied_by and _holds_all(board, foe(zone.side), zone.denied_by)
    return _holds_all(board, zone.side, zone.needs) and not is_denied


@cached
def open_to(board: Board, side: str) -> list[Zone]:
    return [zone for zone in board.scenario.zones if zone.side == side and _is_open(board, zone)]


def group_at(board: Board, side: str, hex_: str) -> str | None:
    zones = (zone for zone in open_to(board, side) if hex_ in board.ground.having(zone.feature))
    return next((zone.group for zone in zones), None)


def is_friendly(board: Board, side: str, hex_: str) -> bool:
    """A pro-US neutral's ports and airfields serve NATO."""
    is_host = side == NATO and board.ground.country[hex_] in board.track("hosts", ())
    return board.holder(hex_) == side or (is_host and board.holder(hex_) == NEUTRAL)


def was_friendly_all_impulse(board: Board, side: str, hex_: str) -> bool:
    return is_friendly(board, side, hex_) and not board.fell_this_impulse(hex_)


def source_ports(board: Board, side: str) -> frozenset[str]:
    features = (zone.feature for zone in open_to(board, side) if zone.is_source)
    ports = board.ground.ports & board.ground.having(*features)
    return frozenset(port for port in ports if is_friendly(board, side, port))
