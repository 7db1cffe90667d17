"""The order pad: one page, which needs no network, for writing a letter by clicking on the map.

Its script knows no rule. It shows what the game's `Offers` hold, keeps the sums of their limits,
and puts the lines together.
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from markupsafe import Markup

from pbm.engine.game import Game
from pbm.engine.position import Position
from pbm.reports.map import draw_board
from pbm.reports.map.areas import area_notes
from pbm.reports.map.art import Art
from pbm.reports.pad.data import gather
from pbm.reports.templates import Templates

_STATIC = Path(__file__).with_name("static")
_SCRIPTS = (
    *("dom", "draft", "ledger", "routes", "odds", "folding", "letter", "alerts", "orders", "owed"),
    *("suggest", "viewport", "front", "board", "actions", "widgets", "attack_panel", "panel"),
    *("switches", "live", "start"),
)
"""In the order in which they need each other."""


@cache
def _static() -> dict[str, Markup]:
    script = "\n".join((_STATIC / f"{name}.js").read_text("utf-8") for name in _SCRIPTS)
    return {"script": Markup(script), "style": Markup((_STATIC / "pad.css").read_text("utf-8"))}


def _still_counters(data: Mapping[str, Any]) -> str:
    """The top counter of each stack, for a viewer that runs no script."""
    tops = {unit["hex"]: n for n, unit in enumerate(data["units"]) if not unit["spare"]}
    spots = ((data["hexes"][hex_], n) for hex_, n in tops.items() if hex_)
    return "".join(f'<use href="#u{n}" x="{x}" y="{y}"/>' for (x, y), n in spots)


def make_pad(
    templates: Templates, game: Game[Any], view: Position, values: Mapping[str, Any], art: Art
) -> str:
    """`values` are those of the form for the letter that is due."""
    held = [unit.hex for unit in values["units"].values() if unit.hex]
    board = draw_board(game.world.map, area_notes(game, view), art, held)
    data, faces = gather(game, view, values, board, art)
    page: dict[str, Any] = {
        "data": data,
        "ground": Markup(board.svg),
        "faces": Markup(faces),
        **_static(),
    }
    page["live"] = data["live"] = values.get("live")
    page["still"] = Markup(_still_counters(data))
    return templates.render("pad.html.j2", {**values, **page})
