"""The kinds of letter in a game, with the orders of each and its JSON Schema."""

from collections.abc import Iterable
from typing import Any

from pydantic.json_schema import models_json_schema

from pbm.engine.due import QUESTION
from pbm.engine.events import Json
from pbm.engine.game import Game
from pbm.engine.orders import Answer, Order, Pass, Standing
from pbm.engine.steps import Choice
from pbm.letters.json_form import JsonLetter

OrderTypes = tuple[type[Order], ...]


def kinds_of_letter(game: type[Game[Any]]) -> dict[str, OrderTypes]:
    kinds: dict[str, OrderTypes] = {
        name: (*phase.accepts, Pass) for name, phase in game.phases().items()
    }
    answers = (kind for step in game.steps if issubclass(step, Choice) for kind in step.accepts)
    return {**kinds, QUESTION: (Answer, *dict.fromkeys(answers), Pass)}


def standing_orders(game: type[Game[Any]]) -> OrderTypes:
    return tuple(kind for kind in game.order_types().values() if issubclass(kind, Standing))


def json_schema(game: type[Game[Any]], kind: str) -> dict[str, Json]:
    schema, kinds = JsonLetter.model_json_schema(), kinds_of_letter(game)
    in_advance = dict.fromkeys(order for name in game.phases() for order in kinds[name])
    used = dict.fromkeys([*kinds[kind], *in_advance, *standing_orders(game)])
    orders = models_json_schema([(order, "validation") for order in used])[1]["$defs"]
    for order in orders.values():
        order["required"] = ["order", *order.get("required", [])]
    schema["properties"]["orders"]["items"] = _one_of(kinds[kind])
    schema["properties"]["standing"]["items"] = _one_of(standing_orders(game))
    section = schema["$defs"]["JsonSection"]["properties"]
    section["phase"]["enum"] = list(game.phases())
    section["orders"]["items"] = _one_of(in_advance)
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **schema,
        "title": f"A pbm letter: {kind}",
        "$defs": {**schema["$defs"], **orders},
    }


def _one_of(kinds: Iterable[type[Order]]) -> dict[str, Json]:
    return {"oneOf": [{"$ref": f"#/$defs/{kind.__name__}"} for kind in kinds]}
