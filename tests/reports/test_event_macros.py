"""The declared kinds of event, and the macros that word them."""

import re

import pytest

from pbm.engine.events import Facts, Private, Public, PublicOrPrivate
from pbm.engine.play import Play
from pbm.engine.position import Position
from pbm.files.shipped import shipped
from pbm.worlds.installed import rules_of

GAMES = ("moscow", "red-star", "ww3", "gulf", "classic", "open")


def kinds_in(*packages):
    return {kind.stored_as for kind in Facts.kinds if kind.__module__.startswith(packages)}


def macros_in(name):
    text = (shipped("templates") / name).read_text(encoding="utf-8")
    return {macro.replace("_", "-") for macro in re.findall(r"macro ([a-z]\w*)\(e\)", text)}


@pytest.mark.parametrize("game", GAMES)
def test_a_games_kinds_and_its_macros_match(game):
    package = rules_of(game).__module__.removesuffix(".game")
    own, common = macros_in(f"{game}/events.j2"), macros_in("events.j2")
    declared = kinds_in(package, "pbm.engine")
    assert len(declared) > (29 if game == "classic" else 30)
    assert declared - own - common == set()
    assert own - common - declared - kinds_in("pbm.wargame") == set()


def test_every_kind_says_who_may_see_it():
    for game in GAMES:
        rules_of(game)
    assert [k for k in Facts.kinds if not issubclass(k, Public | Private | PublicOrPrivate)] == []


@pytest.mark.parametrize("kind", [Private, PublicOrPrivate])
def test_an_event_whose_audience_is_forgotten_is_not_recorded(kind):
    play = Play(Position())
    with pytest.raises(KeyError, match="audience"):
        play.emit(kind())
    assert play.events == []
