"""An open game that is refereed by hand, with declared postmarks and invented pages."""

from datetime import date, timedelta

import pytest

from pbm.dice.invented import invent_page
from tests.conftest import Table, pbm

CRT = "Combat\ndie,1:1,3:1\n1 or less,AE,EX\n2 to 4,AR,DR\n5+,DR,DE\n"


class OpenTable(Table):
    def __init__(self, path, *options, sides=("axis", "allies"), scenario="open"):
        named = [f"--side={side}" for side in sides]
        result = pbm("new", path, "--scenario", scenario, *named, *options)
        assert result.exit_code == 0, result.output
        super().__init__(path)
        self.today = date(1978, 6, 5)

    def offer(self, side, body, *options, command="adjudicate"):
        file = self.path.parent / "letter.txt"
        file.write_text(f"game {self.path.name}\nside {side}\n{body}\nend\n", encoding="utf-8")
        return pbm(command, self.path, file, "--postmark", f"{self.today}T19:00-04:00", *options)

    def write(self, side, body, *options):
        result = self.offer(side, body, *options)
        assert result.exit_code == 0 and "is accepted" in result.output, result.output
        return " ".join(result.output.split())

    def returned(self, side, body):
        before, result = self.status, self.offer(side, body)
        assert result.exit_code == 1 and self.status == before, result.output
        return " ".join(result.output.split())

    def take_page(self):
        day = date.fromisoformat(self.status["page_due"])
        (self.path / "pages").mkdir(exist_ok=True)
        (self.path / "pages" / f"{day}.csv").write_bytes(invent_page(day, 1))
        assert pbm("adjudicate", self.path).exit_code == 0
        self.today = max(self.today, day)

    def wait(self, days):
        self.today += timedelta(days)

    def seen_by(self, side):
        """All that the side has been sent."""
        paths = sorted((self.path / "reports").glob(f"[0-9]*-{side}.*"))
        return "\n".join(path.read_text(encoding="utf-8") for path in paths)

    def said_to(self, side):
        last = max((self.path / "reports").glob(f"[0-9]*-{side}.txt"))
        return " ".join(last.read_text(encoding="utf-8").split())

    def audited(self):
        found = self.json("audit")
        assert found["ok"] and not found["problems"], found["problems"]
        return found


@pytest.fixture
def game(tmp_path):
    (tmp_path / "tables").mkdir()
    (tmp_path / "tables/CRT.csv").write_text(CRT)
    return OpenTable(tmp_path / "tobruk", "--charts", tmp_path / "tables")


@pytest.fixture
def three(tmp_path):
    return OpenTable(tmp_path / "europe", sides=("east", "west", "south"))
