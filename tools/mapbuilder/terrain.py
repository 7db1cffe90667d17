"""Chooses a hex's terrain from what was measured in it."""

from collections.abc import Mapping, Sequence

from pbm.errors import PbmError, did_you_mean

from .recipe import TerrainRule


def classify(measures: Mapping[str, float], rules: Sequence[TerrainRule]) -> str:
    """The first rule whose every threshold is met."""
    for rule in rules:
        for name in rule.at_least:
            if name not in measures:
                raise PbmError(f"{name} is not measured{did_you_mean(name, measures)}")
        if all(measures[name] >= least for name, least in rule.at_least.items()):
            return rule.name
    raise PbmError("the recipe's last terrain must have no thresholds, so that every hex has one")
