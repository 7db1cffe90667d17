"""The kinds of order that a side can ever give in a scenario. Forms and cribs show no others."""

from pbm.engine.orders import Order
from pbm.games.red_star import (
    nuclear,
    orders,
)
from pbm.games.red_star.board import Setting
from pbm.games.red_star.scenario import US, USSR


def out_of_use(setting: Setting, side: str | None, *, is_setup: bool) -> set[type[Order]]:
    """Without a side, those that neither can give."""
    scenario, recruits = setting.scenario, setting.recruits.values()
    sides = [side] if side else [US, USSR]
    own = [recruit for recruit in recruits if recruit.force.side in sides]
    flying = {recruit.counter.kind for recruit in own if recruit.counter.is_helicopter}
    has_aircraft = any(recruit.force.arrives in ("air", "drop") for recruit in recruits)
    in_use: dict[type[Order], object] = {
        orders.Nuke: any(nuclear.is_armed(setting.options, each) for each in sides),
        orders.Support: US in sides and scenario.air == "called",
        orders.Resupply: US in sides and scenario.resupply,
        orders.Drop: any(recruit.force.arrives == "drop" for recruit in own),
        orders.Fly: flying,
        orders.Relocate: flying,
        orders.Observe: "observer" in flying,
        orders.Exit: USSR in sides and scenario.exit,
        orders.Entrench: not is_setup or any(each in scenario.entrenched for each in sides),
        orders.StandingFlak: USSR in sides and has_aircraft,
    }
    return {kind for kind, is_in_use in in_use.items() if not is_in_use}
