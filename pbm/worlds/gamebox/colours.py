"""Guesses the terrain of a picture's hexes from the colours of those that are painted."""

import math
from collections.abc import Iterable, Mapping

from PIL import Image, ImageDraw

from pbm.worlds.gamebox.picture import Picture, decoded

_ACROSS = 32
"""Pixels of a hex that are looked at. Fewer would blur its marks into its ground."""
_COLOURS = 48


def guess(picture: Picture, painted: Mapping[str, str], others: Iterable[str]) -> dict[str, str]:
    """Each of the others gets the terrain of the painted hex whose mix of colours is most like."""
    image = decoded(picture.path)
    shrunk = max(1, int(min(affine.scale for affine in picture.affines.values()) / _ACROSS))
    image = image.reduce(shrunk).quantize(_COLOURS, Image.Quantize.FASTOCTREE)

    def mix(number: str) -> list[float]:
        x, y = (round(value / shrunk) for value in picture.pixel_of(number))
        radius = max(1, round(0.45 * picture.affine_of(number).scale / shrunk))
        disc = Image.new("1", (2 * radius, 2 * radius))
        ImageDraw.Draw(disc).ellipse((0, 0, *disc.size), fill=1)
        counts = image.crop((x - radius, y - radius, x + radius, y + radius)).histogram(disc)
        total = sum(counts)
        return [math.sqrt(count / total) for count in counts[:_COLOURS]]  # Hellinger's distance

    samples = [(mix(number), terrain) for number, terrain in painted.items()]

    def nearest(own: list[float]) -> str:
        return min(samples, key=lambda sample: math.dist(sample[0], own))[1]

    return {number: nearest(mix(number)) for number in others}
