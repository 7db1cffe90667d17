"""The kinds of order that can ever be given in a scenario. Forms and cribs show no others."""

from pbm.engine.orders import Order
from pbm.games.ww3 import (
    confrontation,
    neutrals,
    orders,
)
from pbm.games.ww3.board import Setting

_NUCLEAR = (
    *(orders.Nuke, orders.Bomb, orders.Restore, orders.Chit, orders.Contest),
    *(orders.StandingChit, orders.StandingContest, orders.StandingRetaliation),
)


def out_of_use(setting: Setting) -> set[type[Order]]:
    options, scenario = setting.options, setting.scenario
    unused: set[type[Order]] = set() if confrontation.OPTION in options else {*_NUCLEAR}
    if neutrals.CHINA_ROLLS not in options:
        unused.add(orders.StandingChina)
    if not scenario.has_production:
        unused |= {orders.Build, orders.Rebuild, orders.Refit}
    return unused
