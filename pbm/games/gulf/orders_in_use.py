"""The kinds of order that a side can ever give in a scenario. Forms and cribs show no others."""

from pbm.engine.orders import Order
from pbm.games.gulf import (
    advantage,
    naps,
    orders,
)
from pbm.games.gulf.board import Setting
from pbm.games.gulf.scenario import NATO, PACT


def out_of_use(setting: Setting, side: str | None) -> set[type[Order]]:
    options, scenario = setting.options, setting.scenario
    is_nuclear, nations = naps.OPTION in options, scenario.nations.values()
    reactions = {chit.does for nation in nations for chit in nation.chits}
    in_use: dict[type[Order], object] = {
        **dict.fromkeys(
            (orders.Restrain, orders.Nukes, orders.StandingNaps, orders.StandingRegroup),
            is_nuclear,
        ),
        **dict.fromkeys(
            (orders.PlayCard, orders.Discard, orders.Operate, orders.StandingMobilize),
            not scenario.prelude,
        ),
        **dict.fromkeys((orders.Exit, orders.Organize), side != NATO),
        orders.Invade: side != NATO and any(nation.is_invadable for nation in nations),
        orders.Reveal: side != PACT and "hosts-us" in reactions,
        orders.Expedition: "expedition" in reactions,
        orders.StandingDevastate: is_nuclear and scenario.strategic_strikes,
        orders.StandingReroll: advantage.OPTION in options,
    }
    return {kind for kind, is_used in in_use.items() if not is_used}
