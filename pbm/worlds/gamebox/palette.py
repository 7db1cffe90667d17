"""How a new map draws the words that most maps need. Its owner can add others."""

from collections.abc import Iterable

UNPAINTED = "unpainted"

Style = dict[str, str | int | bool]

PALETTE: dict[str, dict[str, Style]] = {
    "terrain": {
        "clear": {"colour": "#f1ecd0"},
        "woods": {"colour": "#9fc486", "symbol": "trees"},
        "forest": {"colour": "#9fc486", "symbol": "trees"},
        "rough": {"colour": "#e3cf9f", "symbol": "hills"},
        "hills": {"colour": "#e3cf9f", "symbol": "hills"},
        "marsh": {"colour": "#c9dfcf", "symbol": "reeds"},
        "forested-rough": {"colour": "#a9ad72", "symbol": "hills"},
        "mountain": {"colour": "#c6a57c", "symbol": "peaks"},
        "swamp": {"colour": "#c9dfcf", "symbol": "reeds"},
        "town": {"colour": "#cfcac6", "symbol": "blocks"},
        "sea": {"colour": "#a9cde3"},
    },
    "features": {
        "city": {"symbol": "dot"},
        "capital": {"symbol": "dot", "solid": True},
        "fortification": {"symbol": "ring"},
    },
    "hexsides": {
        "river": {"colour": "#2585d8", "width": 8},
        "creek": {"colour": "#2585d8", "width": 5},
        "ford": {"colour": "#e0b030", "width": 9, "dashes": "1 14"},
        "bridge": {"colour": "#222222", "width": 9, "dashes": "1 14"},
        "trail": {"colour": "#6b3a14", "width": 3, "dashes": "9 9", "across": True},
        "rail": {"colour": "#222222", "width": 3, "ties": 11, "across": True},
        "road": {"colour": "#6b3a14", "width": 4, "across": True},
    },
}
USUAL = {
    "terrain": ("clear", "woods", "rough", "mountain", "swamp", "town", "sea"),
    "features": (),
    "hexsides": ("river", "rail", "road"),
}
_SPARE = ("#d9a0c8", "#8fd0c8", "#f0b070", "#b0a8e0", "#d0d070", "#e09090")


def styles(table: str, words: Iterable[str]) -> dict[str, Style]:
    def spare(index: int) -> Style:
        return {"symbol": "dot"} if table == "features" else {"colour": _SPARE[index % len(_SPARE)]}

    return {word: PALETTE[table].get(word) or spare(n) for n, word in enumerate(words)}
