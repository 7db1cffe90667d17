"""Whether a letter is the one that the game is waiting for."""

from pbm.engine.letter import Letter, Remark
from pbm.letters.lines import words_in
from pbm.log.status import Status


def is_named(name: str, game: str) -> bool:
    return words_in(name.casefold()) == words_in(game.casefold())


def is_for(letter: Letter, game: str) -> bool:
    return is_named(letter.game, game)


def wrong_game(letter: Letter, game: str) -> Remark:
    message = f"this letter is for game {letter.game}, and this game is {game}"
    # A Windows code page turns another script into accents, or into question marks.
    way_out = "check the name" if game.isascii() else "check the name, and save the letter as UTF-8"
    return Remark("fault", letter.envelope_lines.get("game", 0), message, "", way_out)


def not_due(letter: Letter, status: Status) -> Remark:
    message = f"letter {letter.number} from {letter.side} is not due"
    return Remark("fault", _number_line(letter), message, "23.2", status.waiting_for)


def already_final(letter: Letter, status: Status) -> Remark:
    message = f"a different letter {letter.number} has been accepted, and that is final"
    return Remark("fault", _number_line(letter), message, "", status.waiting_for)


def still_sealed(letter: Letter) -> Remark:
    message = f"a different letter {letter.number} has been accepted, and is still sealed"
    way_out = "to put this one in its place, add a line `replace`"
    return Remark("fault", _number_line(letter), message, "", way_out)


def _number_line(letter: Letter) -> int:
    return letter.envelope_lines.get("letter", 0)
