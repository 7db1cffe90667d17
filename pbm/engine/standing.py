"""Standing orders: each side's secret answers to questions that have not been asked yet."""

from collections.abc import Sequence

from pbm.engine import events
from pbm.engine.event_kinds import StandingFiled
from pbm.engine.game import Game
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import (
    OrderT,
    Standing,
    StandingAuto,
    StandingCancel,
    StandingWaiver,
    of_type,
)
from pbm.engine.play import Play
from pbm.engine.steps import PlayT

STANDING = "standing"


def on_file(game: Game[PlayT], play: PlayT, side: str) -> dict[str, Standing]:
    """A side's standing orders, by topic."""
    orders = game.load_orders(play.secret(side, STANDING) or [])
    return {order.topic(): order for order in of_type(Standing, orders)}


def of_kind(play: Play, side: str, kind: type[OrderT]) -> list[OrderT]:
    """A side's standing orders of one kind, in the order in which they were filed."""
    stored = play.secret(side, STANDING) or []
    return [kind.model_validate(order) for order in stored if order["order"] == kind.name()]


def use_up(play: Play, side: str, kind: type[Standing]) -> None:
    """For an order that works only once."""
    kept = [order for order in play.secret(side, STANDING) or [] if order["order"] != kind.name()]
    put_back(play, side, kept)


def put_back(play: Play, side: str, stored: list[events.Json]) -> None:
    play.change_in_secret(side, events.secret(side, STANDING, stored or None))


def answers_for(play: Play, side: str, kind: type[Standing]) -> bool:
    """Whether a side has filed an order of this kind, or leaves its questions to the doctrine."""
    kinds = {order["order"] for order in play.secret(side, STANDING) or []}
    return not kinds.isdisjoint((kind.name(), StandingAuto.name()))


def file_orders(game: Game[PlayT], play: PlayT, side: str, orders: Sequence[Standing]) -> None:
    if not orders:
        return
    filed = on_file(game, play, side)
    for order in orders:
        with play.judging(order):
            if isinstance(order, StandingCancel):
                filed = _without(filed, order.what)
                continue
            if isinstance(order, StandingWaiver):
                _check_waiver(game, order)
            game.check_standing(play, side, order)
            filed[order.topic()] = order
    kept = events.secret(side, STANDING, [order.to_json() for order in filed.values()] or None)
    texts = [order.text() for order in filed.values()]
    play.emit(StandingFiled(audience=side, side=side, orders=texts), "", [kept])


def _without(filed: dict[str, Standing], topic: str) -> dict[str, Standing]:
    if topic != "all" and topic not in filed:
        raise IllegalOrderError(
            "",
            f"you have no standing order on '{topic}'",
            f"you can cancel: {', '.join([*filed, 'all'])}",
        )
    return {name: order for name, order in filed.items() if topic not in (name, "all")}


def _check_waiver(game: Game[PlayT], order: StandingWaiver) -> None:
    if order.what not in game.waivers:
        raise IllegalOrderError(
            "", f"'{order.what}' cannot be waived", f"you can waive: {', '.join(game.waivers)}"
        )
