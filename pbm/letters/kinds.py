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
    """It stands alone, so it leaves later sections to the schemas of their own phases."""
    schema, accepted = JsonLetter.model_json_schema(), kinds_of_letter(game)[kind]
    used = (*accepted, *standing_orders(game))
    orders = models_json_schema([(order, "validation") for order in used])[1]["$defs"]
    for order in orders.values():
        order["required"] = ["order", *order.get("required", [])]
        order["description"] = " ".join(order["description"].split())
    schema["properties"]["orders"]["items"] = _one_of(accepted)
    schema["properties"]["standing"]["items"] = _one_of(standing_orders(game))
    schema["$defs"]["JsonSection"]["properties"]["phase"]["enum"] = list(game.phases())
    whole = {**schema, "$defs": {**schema["$defs"], **orders}}
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, "title": f"A pbm letter: {kind}", **_without_titles(whole)}


def _one_of(kinds: Iterable[type[Order]]) -> dict[str, Json]:
    return {"oneOf": [{"$ref": f"#/$defs/{kind.__name__}"} for kind in kinds]}


def _without_titles(value: Json) -> Json:
    """Pydantic gives everything a title that only repeats its name."""
    if isinstance(value, dict):
        return {key: _without_titles(item) for key, item in value.items() if key != "title"}
    return value
