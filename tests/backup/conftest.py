"""The office that the tests of backups share."""

from datetime import timedelta
from unittest.mock import patch

import pytest

from tests.backup.past import PAGE, Past, ran, rows
from tests.referee.test_adjudicate import TWO_ATTACKS
from tests.support.postbag import Postbag, text_of


@pytest.fixture(scope="session")
def _mailed(tmp_path_factory):
    root, sent = tmp_path_factory.mktemp("mailed"), []
    bag = Postbag(root / "home")
    with patch("pbm.mail.compose.to_png", lambda *_, **__: b""):
        game = bag.set_up()
        ran("backup", bag.home, root / "backup.zip")
        bag.now += timedelta(minutes=7)
        bag.post("south", bag.letter("south", "timezone Asia/Seoul\nnote good luck"))
        bag.post("south", bag.letter("south", "standing auto", numbered=False))
        bag.post("north", bag.letter("north", "move NK-X9 0640"))
        bag.post("north", bag.letter("north", TWO_ATTACKS))
        sent += bag.run()
        bag.now += timedelta(days=1)
        (game.path / "pages" / "2026-03-03.csv").write_bytes(PAGE)
        sent += bag.run()
        game.act("key", "south")  # a random one
        for days in (0, 2, 2, 1):  # until a reminder
            bag.now += timedelta(days=days)
            sent += bag.run()
        bag.post(side := game.status["due"][0]["side"], bag.letter(side, "pass"))
        sent += bag.run()
    assert {m["X-PBM-Kind"] for m in sent} == {"reply", "report", "welcome", "reminder"}
    assert game.status["rolls"] == 2 and game.status["letters"] == 4 and bag.trouble == []
    (root / "receipts.txt").write_text("".join(map(text_of, sent)))
    return Past(bag, root / "backup.zip", rows(game.path), root / "receipts.txt")


@pytest.fixture
def past(_mailed, tmp_path):
    bag = _mailed.bag.copied(tmp_path / "home")
    bag.now += timedelta(hours=1)
    return Past(bag, _mailed.backup, _mailed.rows, _mailed.receipts)
