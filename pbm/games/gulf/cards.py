"""Diplomacy Cards, as the charts give them."""

import re
from dataclasses import dataclass

from pbm.engine.world import Chart, Row, one_of
from pbm.games.gulf.scenario import NATO, PACT

ALERT, MOBILIZE, BLANK = 9, 11, 12
NEEDS = ("", "crisis", "alert", "conflict", "kurdistan", "SY", "JO", "IL")
DEEDS = ("", "alert", "invade", "mobilize", "kurdistan", "SY", "JO", "IL")
_TOWARD = {"US": 1, "SOVIET": -1}


@dataclass(frozen=True)
class Influence:
    """Boxes toward the US end of the track."""

    boxes: int
    instead: int = 0
    if_irg: str = ""
    """`instead` is used if the Islamic Republic is committed to this side."""

    def given(self, irg: str | None) -> int:
        return self.instead if irg == self.if_irg else self.boxes


@dataclass(frozen=True)
class Card:
    title: str
    needs: str
    does: str
    influence: dict[str, Influence]
    stand_in: bool


def read_boxes(text: str) -> int:
    if not (found := re.fullmatch(r"0|(\d) ?(US|SOVIET)", text.strip().upper())):
        raise ValueError("is not 0, or boxes and a direction, such as 2 US or 1 Soviet")
    return int(found[1]) * _TOWARD[found[2]] if found[1] else 0


def _influence(text: str) -> Influence:
    usual, _, other = text.replace(",", ";").partition(";")
    if not other:
        return Influence(read_boxes(usual))
    instead, _, side = other.upper().partition(" IF IRG ")
    if side not in _TOWARD:
        raise ValueError("is not like: 2 US; 1 Soviet if IRG US")
    return Influence(read_boxes(usual), read_boxes(instead), NATO if side == "US" else PACT)


def read_card(chart: Chart, row: Row, markers: tuple[str, ...]) -> Card:
    return Card(
        title=chart.read(row, "title", str),
        needs=chart.read(row, "needs", one_of(*NEEDS)),
        does=chart.read(row, "does", one_of(*DEEDS)),
        influence={m: chart.read(row, m, _influence) for m in markers if m in row.cells},
        stand_in=any(cell.source == "stand-in" for cell in row.cells.values()),
    )
