"""The kinds of order that a side can ever give in a scenario. Forms and cribs show no others."""

from pbm.engine.orders import Order
from pbm.games.moscow import orders, railroads, revolt, warheads
from pbm.games.moscow.board import Setting


def out_of_use(setting: Setting, side: str) -> set[type[Order]]:
    scenario, own = setting.scenario, setting.scenario.sides[side]
    counters = setting.charts.counters.values()
    kinds = {c.kind for c in counters if scenario.first_side.get(c.nation) == side}
    has_ports = own.alliance == "US" and not scenario.is_for_capitals
    has_points = any(due.alliance == own.alliance for due in scenario.replacements)
    in_use: dict[type[Order], object] = {
        orders.Rail: own.alliance in railroads.UNITS_A_TURN and any(setting.ground.rails.values()),
        orders.Ship: has_ports,
        orders.Favour: has_ports,
        orders.Airlift: own.airlift,
        orders.Drop: "airborne" in kinds,
        orders.Sail: "marine" in kinds and scenario.sheet in ("NE", "SE", ""),
        orders.Mobilize: own.alliance == "Soviet" and not scenario.quotas,
        orders.Replace: has_points or scenario.quotas,
        orders.Rebuild: has_points and own.alliance == "US",
        orders.Nuke: warheads.OPTION in setting.options,
        orders.Top: scenario.fog,
        orders.Strike: own.alliance == "Soviet" and scenario.grid,
        orders.Convert: own.alliance == "US" and scenario.quotas,
        orders.Enlist: "space marine" in kinds,
        orders.Land: "space marine" in kinds,
        orders.Emergency: own.alliance == "Soviet" and scenario.quotas,
        orders.StandingRevolt: own.alliance == "US" and revolt.OPTION in setting.options,
    }
    return {kind for kind, is_in_use in in_use.items() if not is_in_use}
