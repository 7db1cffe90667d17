"""What the tests share: the command line, and games to try it on."""

import json
import shutil
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from click.testing import CliRunner

from pbm.cli import main
from pbm.dice.invented import invent_page

SHARED = Path(__file__).resolve().parents[2] / "shared"
POSTMARK = "1978-06-05T18:00-04:00"
"""A Monday evening in New York."""

SETUPS = {
    "north": """
        place NK-I1 NK-I2 NK-I3 0439
        place NK-I4 NK-I5 NK-I6 0540
        place NK-I7 NK-I8 NK-I9 0541
        place NK-A1 NK-A2 NK-F1 NK-F2 NK-F3 0539
        place NK-F4 NK-F5 0740
        place NK-I10 NK-I11 NK-I12 0640
        place NK-I13 NK-I14 NK-I15 0639
        place NK-I16 NK-I17 NK-I18 0638
        place NK-I19 NK-I20 NK-I21 0438
        place NK-I22 0641
    """,
    "south": """
        place SK-I8 SK-I9 0440
        place SK-I1 SK-I2 SK-I3 0340
        place SK-I10 SK-I11 0441
        place SK-I12 SK-I13 0542
        place SK-I4 SK-1C SK-F1 SK-F2 SK-F3 0341
        place SK-I5 SK-I6 SK-I7 0241
        place SK-I14 SK-I15 SK-I16 0243
        place SK-I17 SK-I18 0144
        place SK-A1 SK-A2 0141
    """,
}


def pbm(*arguments):
    """Run a command. A fault in pbm itself fails the test, instead of becoming exit status 1."""
    words = [str(argument) for argument in arguments]
    return CliRunner().invoke(main, words, env={"PBM_DEBUG": "1"}, catch_exceptions=False)


def rezip(archive, folder, changes, method=ZIP_DEFLATED):
    """A copy of an archive, with some members replaced or added."""
    with ZipFile(archive) as old, ZipFile(folder / "forged.zip", "w", method) as new:
        for name, content in ({name: old.read(name) for name in old.namelist()} | changes).items():
            new.writestr(name, content)
    return folder / "forged.zip"


class Table:
    """A game's folder, used as its referee would use it."""

    def __init__(self, path):
        self.path = path

    def json(self, command, *options):
        return json.loads(pbm(command, self.path, "--json", *options).stdout)

    @property
    def status(self):
        return self.json("status")

    def letter(self, side, body, number=None):
        """A file that holds the side's next letter."""
        number = number or next(d["letter"] for d in self.status["due"] if d["side"] == side)
        file = self.path.parent / f"{number}-{side}.txt"
        file.write_text(f"game {self.path.name}\nside {side}\nletter {number}\n{body}\nend\n")
        return file

    def send(self, file, postmark=POSTMARK):
        return pbm("adjudicate", self.path, file, "--postmark", postmark)

    def play(self, side, body, postmark=POSTMARK):
        result = self.send(self.letter(side, body), postmark)
        assert result.exit_code == 0, result.output
        return result

    def page(self, *dice, day=None):
        """Put out a page that gives these dice, and adjudicate."""
        day = day or self.status["page_due"]
        rows = [f"ZZ{chr(65 + i)},{(120 + die) * 100}" for i, die in enumerate(dice)]
        text = "\n".join(
            [f"Invented for {day}", "symbol,volume", *rows, f"ZZZ,{day.replace('-', '')}"]
        )
        (self.path / "pages" / f"{day}.csv").write_text(text)
        return pbm("adjudicate", self.path)

    def act(self, *words, time=POSTMARK):
        """A `pbm referee` command that must succeed."""
        result = self.try_act(*words, time=time)
        assert result.exit_code == 0, result.output
        return result

    def try_act(self, verb, *words, time=POSTMARK):
        return pbm("referee", verb, self.path, *words, "--reason", "a <test>", "--time", time)

    def export(self, *options, name="game.zip"):
        result = pbm("export", self.path, self.path.parent / name, *options)
        assert result.exit_code == 0, result.output
        return self.path.parent / name

    def report(self, side, *options):
        return " ".join(pbm("report", self.path, "--side", side, *options).stdout.split())

    def hex_of(self, unit, *options):
        return next(u["hex"] for u in self.json("show", *options)["units"] if u["id"] == unit)

    def play_on(self, letters):
        """Let `draft --auto` write for both sides."""
        for _ in range(letters):
            while day := self.status["page_due"]:
                (self.path / "pages" / f"{day}.csv").write_bytes(invent_page(day, 1))
                assert pbm("adjudicate", self.path).exit_code == 0
            file = self.path.parent / "auto.txt"
            side = self.status["due"][0]["side"]
            file.write_text(pbm("draft", self.path, "--side", side, "--auto", "--seed", 1).stdout)
            assert self.send(file).exit_code == 0


@pytest.fixture
def no_pictures(monkeypatch):
    """Drawing a map takes seconds, and most tests of mail never look at it."""
    monkeypatch.setattr("pbm.mail.compose.to_png", lambda *_, **__: b"")


@pytest.fixture(scope="session")
def _fresh(tmp_path_factory):
    path = tmp_path_factory.mktemp("fresh") / "korea"
    assert pbm("new", path, "--scenario", "moscow/korea").exit_code == 0
    return path


@pytest.fixture(scope="session")
def _set_up(_fresh, tmp_path_factory):
    game = Table(Path(shutil.copytree(_fresh, tmp_path_factory.mktemp("set-up") / "korea")))
    for side, orders in SETUPS.items():
        game.play(side, orders)
    return game.path


@pytest.fixture
def fresh(_fresh, tmp_path):
    """A game that waits for the set-ups."""
    return Table(Path(shutil.copytree(_fresh, tmp_path / "korea")))


@pytest.fixture
def table(_set_up, tmp_path):
    """A game that waits for letter 3, the North's first move."""
    shutil.copytree(_set_up.parent, tmp_path, dirs_exist_ok=True)
    return Table(tmp_path / "korea")


@pytest.fixture(scope="session")
def _played(tmp_path_factory):
    path = tmp_path_factory.mktemp("played") / "korea"
    result = pbm("simulate", "--scenario", "moscow/korea", "--letters", 20, "--out", path)
    assert result.exit_code == 0, result.output
    return path


@pytest.fixture(scope="session")
def _eventful(tmp_path_factory):
    """The seed must give a war with a battle still to come after twenty letters."""
    game = Table(tmp_path_factory.mktemp("eventful") / "korea")
    pbm("simulate", "--scenario", "moscow/korea", "--letters", 20, "--seed", 2, "--out", game.path)
    while not game.status["page_due"]:
        game.play_on(letters=1)
    game.act("postpone", "--agreed", "north", "--agreed", "south")
    game.play_on(letters=1)
    game.act("rewind", 15)
    while game.status["page_due"] or game.status["due"][0]["kind"] == "question":
        game.play_on(letters=1)
    game.act("remove", next(u["id"] for u in game.json("show")["units"] if u["hex"]))
    game.act("player", "south", "heir@example.org")
    game.play_on(letters=4)
    game.act("resign", "north")
    return game.path


@pytest.fixture
def eventful(_eventful, tmp_path):
    """A finished game in which the referee has postponed, rewound, ruled and more."""
    return Table(Path(shutil.copytree(_eventful, tmp_path / "korea")))


@pytest.fixture
def played(_played, tmp_path):
    """A game twenty letters in, with some battles behind it."""
    return Table(Path(shutil.copytree(_played, tmp_path / "korea")))
