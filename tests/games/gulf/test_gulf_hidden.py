"""Persian Gulf: twin games that differ only in what a side may not know give it the same bytes."""

import hmac
from functools import cache
from itertools import count

import pytest

from pbm.dice.pages import Method
from pbm.log import database
from pbm.log.entries import Founding
from pbm.log.store import Log
from pbm.referee.referee import Referee, found
from pbm.worlds.catalogue import load_world
from tests.engine.test_dealer import FIGURES, SIGNER, roll, send
from tests.games.moscow.test_moscow_fog import (
    archive,
    audit,
    differ,
    kept,
    reports,
    same,
    verdict,
    views,
)

DECK, CHITS = (1, 2, 3, 4, 5, 6, 7, 8, 12), (1, 2, 3)
FOE = {"pact": "nato", "nato": "pact"}
OWN_CARD = 6
# The Iraqi and Omani chits, and the enemy's card set aside, standing order and sealed letter.
HIDDEN = (
    {"IQ": 1, "OM": 1, "aside": 2, "standing": "standing mobilize", "sealed": "play 4\noperate"},
    {"IQ": 3, "OM": 2, "aside": 12, "standing": "standing no intercept", "sealed": "discard 11"},
)
PROBES = [
    *("pass", "play 2", "discard 12", f"play {OWN_CARD}", "play 11"),
    *("reveal OM", "reveal IQ", "play 9\nreveal OM", "invade OM", "invade IQ arctic"),
    "play 5\nphase operations\nexpedition IQ-3T",
]


def top(secret, label, numbers):
    """The first of a secret draw, by the sum in docs/archivist/formats.md."""
    prefix, items = f"{' '.join(map(str, FIGURES))}/{label}/", sorted(map(str, numbers))
    lots = [hmac.digest(secret.encode(), f"{prefix}{n}".encode(), "sha256") for n in range(9)]
    return int(min(zip(lots, items, strict=False))[1])


def secret_that_deals(reader, hidden):
    wanted = {
        ("chit IQ", CHITS): hidden["IQ"],
        ("chit OM", CHITS): hidden["OM"],
        (f"card {reader}", DECK): OWN_CARD,
        (f"card {FOE[reader]}", DECK): hidden["aside"],
    }
    secrets = (f"{n:048x}" for n in count())
    return next(s for s in secrets if all(top(s, *draw) == n for draw, n in wanted.items()))


def on_to_diplomacy(referee):
    while not (due := referee.status.due) or due[0]["kind"] != "diplomacy":
        if due:
            send(referee, due[0]["side"], "pass")
        else:
            roll(referee, *FIGURES)


def played(reader, hidden):
    """Each side wins a faction, the reader's enemy alerts his forces, and he seals a third card."""
    log, enemy = Log(database.in_memory()), FOE[reader]
    world = load_world("gulf/gulf", options=("uncertainty",))
    secret = secret_that_deals(reader, hidden)
    found(log, Founding("twin", Method(), world), {}, SIGNER, secret=secret)
    referee = Referee(log, lambda: SIGNER)
    send(referee, reader, "standing auto\npass")
    send(referee, enemy, f"standing auto\n{hidden['standing']}\npass")
    for cards in ({"pact": "play 1", "nato": "play 3"}, {reader: "discard 8", enemy: "play 9"}):
        on_to_diplomacy(referee)
        for side, orders in cards.items():
            send(referee, side, orders)
    on_to_diplomacy(referee)
    send(referee, enemy, hidden["sealed"])
    secrets = referee.position.secrets
    assert (secrets["dealer"]["chit:OM"], secrets[enemy]["aside"]) == (
        hidden["OM"],
        hidden["aside"],
    )
    return referee


@pytest.fixture(scope="module")
def twins_for(tmp_path_factory):
    @cache
    def twins(reader):
        return [kept(played(reader, each), tmp_path_factory.mktemp(reader)) for each in HIDDEN]

    return twins


@pytest.mark.parametrize("reader", FOE)
@pytest.mark.parametrize("look", [reports, views, archive, audit])
def test_the_twins_look_the_same_to_the_reader(twins_for, reader, look):
    same(twins_for(reader), look, reader)


@pytest.mark.parametrize("look", [archive, audit])
def test_and_to_an_onlooker(twins_for, look):
    same(twins_for("pact"), look, None)


@pytest.mark.parametrize("reader", FOE)
@pytest.mark.parametrize("orders", PROBES)
def test_and_give_the_same_verdict_on_any_letter(twins_for, reader, orders):
    assert f"from {reader}" in same(twins_for(reader), verdict, reader, orders)[1]


@pytest.mark.parametrize("reader", FOE)
def test_the_probes_are_both_good_and_faulty(twins_for, reader):
    game = twins_for(reader)[0]
    assert [verdict(game, reader, orders)[0] for orders in PROBES[2:4]] == [0, 1]


@pytest.mark.parametrize("reader", FOE)
def test_but_the_enemy_sees_the_difference(twins_for, reader):
    assert differ(twins_for(reader), archive, FOE[reader])
