"""Declaring Attacks and Determining Odds: levels of odds, and the combat results table."""

import re
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor

from pbm.engine.world import Chart
from pbm.wargame.odds import ResultsTable, checked_columns

LOWEST, HIGHEST = -4, 10
"""The levels of 1:5 and 10:1. 1:1 is level 0, and 1.5:1 is level 1."""
_BEYOND_ANY_SHIFT = 99


def level_of(attack: Fraction, defense: Fraction) -> int:
    """Rounded in the defender's favour."""
    if not attack or not defense:
        return _BEYOND_ANY_SHIFT if attack else -_BEYOND_ANY_SHIFT
    ratio = attack / defense
    if ratio < 1:
        return 1 - ceil(1 / ratio)
    return floor(ratio) if ratio >= 2 else int(ratio >= Fraction(3, 2))


def label(level: int) -> str:
    if abs(level) == _BEYOND_ANY_SHIFT:
        return "hopeless" if level < 0 else "overwhelming"
    return f"1:{1 - level}" if level <= 0 else "1.5:1" if level == 1 else f"{level}:1"


def proficiency_shift(difference: Fraction) -> int:
    """One level for any difference, and one more for each full two, up to four."""
    levels = min(int(abs(difference) // 2) + 1, 4) if difference else 0
    return levels if difference > 0 else -levels


@dataclass(frozen=True)
class Effect:
    """What a result does to one side."""

    disruptions: int = 0
    eliminates: bool = False
    retreats: bool = False


@dataclass(frozen=True)
class Result:
    attacker: Effect
    defender: Effect
    is_exchange: bool = False


def _effect(text: str) -> Effect:
    if text in ("NIL", "-", "\N{EM DASH}", "\N{EN DASH}", "E"):
        return Effect(eliminates=text == "E")
    if not text or not (found := re.fullmatch(r"(?:([1-4]?)(D))?(R?)", text)):
        raise ValueError("is not EX, or a pair such as nil/R, D/3DR or E/nil")
    return Effect(int(found[1] or 1) if found[2] else 0, retreats=bool(found[3]))


def result_of(text: str) -> Result:
    if (text := "".join(text.upper().split())) == "EX":
        return Result(Effect(1), Effect(eliminates=True), is_exchange=True)
    ours, _, theirs = text.partition("/")
    if (result := Result(_effect(ours), _effect(theirs))).attacker.retreats:
        raise ValueError("has the attacker retreat, which only the defender does")
    return result


def read_table(chart: Chart) -> ResultsTable:
    """By level, which is shifted before it is capped."""
    levels = range(LOWEST, HIGHEST + 1)
    return ResultsTable(levels, checked_columns(chart, map(label, levels), result_of))
