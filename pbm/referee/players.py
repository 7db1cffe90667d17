"""Who plays each side: his address, and the key that shows a mailed letter to be his."""

import re
from collections.abc import Mapping
from secrets import choice, randbelow

from pbm.engine.events import Json
from pbm.engine.world import World
from pbm.errors import PbmError, WrongCallError, did_you_mean
from pbm.log.store import Log

COMPUTER = "computer"
"""In place of an address."""

_ADDRESS = re.compile(r"[^\s@<>,;\"]+@[^\s@<>,;\"]+")
_WORDS = """
    acorn amber apple arrow badger barley basil beaver birch bison bramble brook cabin candle cedar
    cherry clover comet copper coral crane daisy dune eagle ember falcon fern finch flint fox garnet
    ginger harbor hazel heron holly iris ivy jade juniper kettle lantern lark lemon lily linen maple
    marble meadow mint moss nutmeg oak olive otter pearl pebble pine plum poppy quail raven reed
    robin
""".split()  # noqa: SIM905


def new_key() -> str:
    """Easy to type, and one of over a billion."""
    return "-".join([*(choice(_WORDS) for _ in range(4)), str(10 + randbelow(90))])


def check_address(address: str) -> str:
    if not _ADDRESS.fullmatch(address) or not address.isprintable():
        raise WrongCallError(f"{address!r} is not a mail address such as name@example.org")
    return address


def check_can_play(world: World, who: str) -> None:
    if world.is_open and who.casefold() == COMPUTER:
        raise WrongCallError("the computer cannot play an open game, which has no rules")


def registering(players: Mapping[str, str]) -> dict[str, Json]:
    """Who plays some sides, as the referee's secret has it."""
    computers = {side: COMPUTER for side, who in players.items() if who.casefold() == COMPUTER}
    people = {side: check_address(who) for side, who in players.items() if side not in computers}
    return {"players": people, **({"computers": computers} if computers else {})}


def second_address(log: Log, side: str, address: str) -> dict[str, Json]:
    """As the referee's secret has it. Raises PbmError if it cannot be the side's."""
    check_side(log.founding.world, side)
    if address.casefold() == "none":
        return {"seconds": {side: ""}}
    registers = (log.register(name).items() for name in ("players", "seconds"))
    if any(
        own.casefold() == address.casefold() for each in registers for s, own in each if s != side
    ):
        raise PbmError(f"{address} cannot be the second address of {side}; name another")
    return {"seconds": {side: check_address(address)}}


def check_side(world: World, side: str) -> str:
    if side not in world.sides:
        hint = did_you_mean(side, world.sides) or f"; the sides are: {', '.join(world.sides)}"
        raise WrongCallError(f"there is no side '{side}'{hint}")
    return side
