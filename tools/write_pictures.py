"""Draws the picture of each scenario for `pbm play`, from a game between computers."""

from io import BytesIO

from PIL import Image, ImageOps

from benchmarks import arena
from pbm.files.shipped import shipped
from pbm.reports.map import crop, draw_parts
from pbm.reports.map.png import to_png
from pbm.worlds import catalogue

SIZE = 640, 400
_TURNS = {"gulf/gulf": 7}
"""Where the first turns are quiet."""


def picture(scenario: str) -> Image.Image:
    """Of the front, once play has begun."""
    game = arena.game_of(scenario)
    world, position = (
        game.world,
        arena.play(scenario, {}, seed=1, turns=_TURNS.get(scenario, 1)).position,
    )
    units = [u for u in game.describe(game.play(position.seen_by(None))) if u.side in world.sides]
    part = crop.to_action(world.map, units, [])
    svg = draw_parts(world.map, units, world.sides, [], [part], has_key=False)
    return ImageOps.fit(Image.open(BytesIO(to_png(svg))).convert("RGB"), SIZE, bleed=0.04)


def main() -> None:
    folder = shipped("scenarios") / "pictures"
    folder.mkdir(exist_ok=True)
    for listing in catalogue.scenarios():
        picture(listing.id).save(folder / f"{listing.id.replace('/', '-')}.webp", quality=60)


if __name__ == "__main__":
    main()
