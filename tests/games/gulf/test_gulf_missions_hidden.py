"""Persian Gulf: twin games in which the Pact's missions differ only in what NATO may not see."""

import pytest

from pbm.dice.pages import Method
from pbm.games.gulf.rules import nuclear
from pbm.log import database
from pbm.log.entries import Founding
from pbm.log.store import Log
from pbm.referee.referee import Referee, found
from pbm.worlds.catalogue import load_world
from tests.engine.test_dealer import SIGNER, roll, send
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

STRIKE = "strike 4820 with SU-Su24a"
LETTERS = {
    "air": ("deep runways Western-Asia with SU-Su24a", "pass"),
    "strikes": (f"{STRIKE}\n  naps 2", STRIKE),
}


def played(kind, orders):
    """As far as the Pact's first letter of a kind, which NATO is to answer."""
    log, world = Log(database.in_memory()), load_world("gulf/war", options=("nuclear",))
    found(log, Founding("twin", Method(), world), {}, SIGNER, secret="0" * 48)
    referee = Referee(log, lambda: SIGNER)
    while not (due := referee.status.due) or due[0]["kind"] != kind:
        if due:
            send(referee, due[0]["side"], "pass")
        else:
            roll(referee, *[601] * 20)
    send(referee, "pact", orders)
    assert [(due["side"], due["kind"]) for due in referee.status.due] == [("nato", kind)]
    return referee


@pytest.fixture(scope="module", params=LETTERS)
def twins(request, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        # The war is too short to escalate so far by the dice.
        patch.setattr(nuclear, "level", lambda _board: nuclear.INTERDICTION_FROM)
        games = (played(request.param, orders) for orders in LETTERS[request.param])
        yield [kept(game, tmp_path_factory.mktemp("twin")) for game in games]


@pytest.mark.parametrize("look", [reports, views, archive, audit])
def test_the_twins_look_the_same_to_nato(twins, look):
    same(twins, look, "nato")


def test_and_give_it_the_same_verdict(twins):
    assert same(twins, verdict, "nato", "pass")[0] == 0


def test_but_the_pact_sees_the_difference(twins):
    assert differ(twins, archive, "pact")
