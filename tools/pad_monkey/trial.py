"""One letter: its pad is opened and clicked, and `pbm check` has the last word."""

from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Literal

from click.testing import CliRunner
from playwright.sync_api import Browser

from pbm.cli import main
from pbm.engine.due import QUESTION, letters_due
from pbm.engine.judge import judge
from pbm.letters.reader import read_letter
from pbm.referee.office import open_game
from tools.pad_monkey.contingencies import Outcome, play_out
from tools.pad_monkey.hands import Hands


@dataclass
class Trial:
    name: str
    verdict: Literal["accepted", "secret", "returned", "never ready", "error"]
    letter: str
    said: str = ""
    played: Outcome = field(default_factory=Outcome)

    @property
    def orders(self) -> int:
        lines = self.letter.partition("\n\n")[2].splitlines()[:-1]
        return sum(line[:1].isalpha() and not line.startswith("standing") for line in lines)


def try_one(browser: Browser, folder: Path, seed: int) -> Trial:
    name, chance = f"{'/'.join(folder.parts[-4:-1])} {seed}", Random(seed)
    pad, file = (folder.with_name(f"{seed}.{ending}") for ending in ("html", "txt"))
    with open_game(folder) as office:
        game, position = office.referee.game, office.referee.position
        due = letters_due(position)[0]
        pad.write_text(office.pad(due.side), encoding="utf-8")
    with browser.new_context(viewport={"width": 1100, "height": 760}, offline=True) as context:
        page, errors = context.new_page(), list[str]()
        page.on("pageerror", lambda error: errors.append(error.stack or error.message))
        page.goto(pad.resolve().as_uri())
        is_ready = not errors and Hands(page, chance).write(is_brief=due.kind == QUESTION)
        letter = page.text_content("#letter") or ""
        if errors or not is_ready:
            said = errors[0] if errors else page.text_content("#ready") or ""
            return Trial(name, "error" if errors else "never ready", letter, said)
    pad.unlink()
    file.write_text(letter, encoding="utf-8")
    checked = CliRunner().invoke(main, ["check", str(folder), str(file)])
    reading = read_letter(letter, game, position)
    if not reading.letter or reading.faults:
        return Trial(name, "returned", letter, checked.output)
    if checked.exit_code:
        faults = judge(game, position.seen_by(due.side), due, reading.letter).faults
        return Trial(
            name,
            "returned" if faults else "secret",
            letter,
            "\n".join(map(str, faults)) or checked.output,
        )
    play = judge(game, position, due, reading.letter, advice=False).play
    return Trial(
        name,
        "accepted",
        letter,
        "",
        play_out(game, play, reading.letter.sections[0].orders, chance),
    )
