"""The three fronts of Objective: Moscow, read straight from their files."""

import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest

from pbm.worlds.charts import read_chart

ROOT = Path(__file__).resolve().parents[2]
MOSCOW = ROOT / "scenarios" / "moscow"

FRONTS = ("nato", "china", "mideast")
each_front = pytest.mark.parametrize("front", FRONTS)

UNTRIED = {"SU", "EG", "PL", "CZ", "HY", "RM", "MN", "IQ", "PRC", "AF"}
AIR = {"fighter": "F", "fighter-bomber": "F", "bomber": "B"}
LAND = {
    "armor": "T", "mechanized": "Z", "motorized": "R", "infantry": "I", "mountain": "J",
    "marine": "M", "airborne": "P", "airmobile": "H", "cavalry": "K", "artillery": "Y",
    "corps HQ": "C", "army HQ": "A",
}  # fmt: skip


class Unit(NamedTuple):
    name: str
    nation: str
    type: str
    readiness: str
    strength: str
    at: str
    turn: int
    force: dict

    @property
    def kind(self):
        return f"{self.type} {self.readiness}".strip()


@cache
def order_of_battle(front):
    return tomllib.loads((MOSCOW / "forces" / f"{front}.toml").read_text(encoding="utf-8"))


@cache
def counters(front):
    rows = read_chart(MOSCOW / "charts" / f"{front}-counters.csv", "counters").rows
    assert len({row.name for row in rows}) == len(rows)
    return {row.name: row.cells for row in rows}


def values(cells):
    return {k: int(c.value) if c.value.isdigit() else c.value for k, c in cells.items()}


def strength_of(row):
    reach = f"({row['movement']})" if row.get("weather") == "limited" else f"-{row['movement']}"
    return f"{row['attack']}-{row['defense']}{reach}"


@cache
def units(front):
    found = []
    for force in order_of_battle(front)["forces"]:
        row = values(counters(front)[force["counter"]])
        counter = (row["nation"], row["type"], row.get("class", ""), strength_of(row))
        arrival = (force.get("at", ""), force.get("turn", 0))
        found += [Unit(name, *counter, *arrival, force) for name in force["units"].split()]
    return found


def all_units():
    return [unit for front in FRONTS for unit in units(front)]


def all_rows():
    return {name: values(cells) for front in FRONTS for name, cells in counters(front).items()}
