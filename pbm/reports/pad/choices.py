"""What the pad offers in any game: a question's answers, standing orders, and a whole letter."""

from collections.abc import Mapping
from random import Random
from typing import Any

from pbm.engine import standing
from pbm.engine.events import Json
from pbm.engine.game import Game
from pbm.engine.offers import uncounted
from pbm.engine.orders import Order, Standing, StandingAuto, StandingCancel, StandingWaiver
from pbm.engine.position import Position
from pbm.engine.steps import Phase


def trails(game: Game[Any], values: Mapping[str, Any]) -> list[list[str]]:
    """For each answer: the hexes of its first order that not all share, from where that starts."""
    hexes, units = game.world.map.hexes, values["units"]

    def trail(order: Order) -> list[str]:
        named = (units.get(uncounted(name)) for name in order.written("unit"))
        start = next((unit.hex for unit in named if unit), None) or values["facts"].get("hex")
        return [h for h in dict.fromkeys((start, *order.written("hex", "place"))) if h in hexes]

    answers = [game.load_orders(answer) for answer in values["letter"].answers]
    own = ([o for o in answer if any(o not in other for other in answers)] for answer in answers)
    return [trail(orders[0]) if orders else [] for orders in own]


def switches(game: Game[Any], view: Position, values: Mapping[str, Any]) -> list[Json]:
    """The side's standing orders on file, and the usual ones on other topics."""
    if game.world.is_open:
        return []
    side, play = values["side"], game.play(view)
    filed = standing.on_file(game, play, side)
    waivers = (StandingWaiver(what=what) for what in game.waivers_in_use(side))
    usual: list[Standing] = [*game.suggested_standing(play, side), StandingAuto(), *waivers]
    return [
        {
            "line": order.text(),
            "note": _explained(order),
            "cancel": StandingCancel(what=topic).text() if topic in filed else "",
            "isOn": topic in filed or order in values["suggested"],
        }
        for topic, order in ({order.topic(): order for order in usual} | filed).items()
    ]


def _explained(order: Standing) -> str:
    if isinstance(order, StandingWaiver):
        return f"Whenever you could write `{order.what}` orders, pass without being asked."
    return order.help()


def wishes(game: Game[Any], view: Position, side: str) -> list[Json]:
    """The computer's orders, in a form that Suggest can match with those on offer."""
    phase = game.next_step(view)
    assert isinstance(phase, Phase)
    orders = game.computer_orders(game.play(view.copy()), side, phase, Random(view.fingerprint()))
    return [[o.text(), o.written("unit"), o.written("hex", "place")] for o in orders]
