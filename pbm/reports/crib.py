"""The player's crib and the blank forms, made from the orders' own declarations."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

from pbm.engine.game import Game
from pbm.engine.open_game import OpenGame
from pbm.engine.orders import Order, Pass, StandingWaiver
from pbm.letters.json_form import kinds_of_letter, standing_orders
from pbm.reports.templates import Templates

Sieve = Callable[[Iterable[type[Order]]], list[type[Order]]]


@dataclass(frozen=True)
class Help:
    name: str
    usage: str
    help: str
    example: str
    rule: str
    clauses: tuple["Help", ...]


def help_for(kinds: Iterable[type[Order]], in_use: Sieve = list) -> tuple[Help, ...]:
    return tuple(
        Help(k.name(), k.usage(), k.help(), k.example, k.rule, help_for(in_use(k.clause_types())))
        for k in kinds
    )


def crib(game: type[Game[Any]], in_use: Sieve = list) -> dict[str, object]:
    if issubclass(game, OpenGame):
        return {
            "letters": {},
            "orders": help_for(in_use(game.orders)),
            "standing": (),
            "waivers": (),
        }
    kinds = {kind: in_use(accepted) for kind, accepted in kinds_of_letter(game).items()}
    orders = dict.fromkeys(order for accepted in kinds.values() for order in accepted)
    clauses = {clause for order in orders for clause in order.clause_types()}
    standing = [k for k in in_use(standing_orders(game)) if game.waivers or k is not StandingWaiver]
    return {
        "letters": {k: [order.name() for order in kinds[k]] for k in kinds if kinds[k] != [Pass]},
        "orders": help_for((order for order in orders if order not in clauses), in_use),
        "standing": tuple(_with_own_example(game, h) for h in help_for(standing)),
        "waivers": game.waivers,
    }


def _with_own_example(game: type[Game[Any]], order: Help) -> Help:
    is_waiver = order.name == StandingWaiver.name()
    return replace(order, example=f"standing no {game.waivers[0]}") if is_waiver else order


def blank_form(game: type[Game[Any]], kind: str) -> str:
    """A form that belongs to no game in particular."""
    values = {"kind": kind, "orders": help_for(kinds_of_letter(game)[kind]), "crib": crib(game)}
    return Templates().render("blank.txt.j2", values)
