"""A draw is where some dice come from: a market day, or a round of the beacon."""

from datetime import date

Draw = date | int


def read_draw(stored: str | int) -> Draw:
    text = str(stored)
    return int(text) if text.isdecimal() else date.fromisoformat(text)


def as_json(draw: Draw) -> str | int:
    return draw if isinstance(draw, int) else draw.isoformat()


def called(draw: Draw) -> str:
    return f"beacon round {draw}" if isinstance(draw, int) else f"the page of {draw}"
