"""What a letter of an open game passes on, and what comes back."""

import textwrap
from hashlib import sha256

import pytest

from pbm.engine.position import Position
from pbm.games.open.orders import Say
from pbm.letters.reader import read_letter
from pbm.worlds.catalogue import load_world
from pbm.worlds.installed import game_for
from tests.conftest import pbm

OPEN = game_for(load_world("open", sides=("axis", "allies")))
WORDS = """\
Game turn 3
# Movement, attack #1
  15 Pz: 1407 -> 1509;  21 Pz stays.

Side note: the key hex is 1509.
Turn 4 should be wet. Result: DR. Draw your own conclusions!
Note that Tobruk is cut off. Play on, and deal with it.
Seal off the pocket at Kiev: 3 corps to 1407. Sealed the deal.
Sealed the pocket at last. Reveal nothing.
Reveal your units in 1407 please.
Roll on, summer!
Sea movement: none. Move the Italians up.
"roll 2d6 for luck", as you say. Très bien <b>&</b>"""


def read(body):
    return read_letter(f"game g\nside axis\n{body}\nend\n", OPEN, Position())


def passed_on(reading):
    orders = [] if reading.faults else reading.letter.sections[0].orders
    return " ".join(order.words for order in orders if isinstance(order, Say))


def test_words_are_kept_as_they_were_typed(game):
    assert passed_on(read(WORDS)) == WORDS
    game.write("axis", WORDS)
    shown = "".join(f"  | {line}".rstrip() + "\n" for line in WORDS.split("\n"))
    assert shown in game.seen_by("allies")
    assert "&lt;b&gt;&amp;&lt;/b&gt;" in game.seen_by("allies")
    game.audited()


@pytest.mark.parametrize(
    "line",
    [
        *("rol 2d6", "rol 2d6 for Tobruk", "rolll d20 for it", "role 1d6 for it", "Roll 2d6"),
        *("roll for the weather", "roll 2 d 6 x for it", "roll a die for it", "2d6 for Tobruk"),
        *("- roll 2d6 for Tobruk", "1. roll 2d6 for it", "I attack, roll 2d6 for it"),
        *("roll 0d6 for it", "roll 1d1 for it", "roll 101d6 for it", "roll d6 for a roll d6 for b"),
        *("darw 2 of a, b, c", "draw two of a, b, c", "draw 2 from a, b, c", "revael mines"),
        *("sael mines: 1407", "sea mines: 1407", "seal mines 1407", "Secret: mines at 1407"),
        *("sealed mines: 1407", "seald", "Sealed orders: go north", "I wait. seal mines: 1407"),
        *("turn alies", "trun allies", "Result: axis wins", "result rommel wins"),
        *(
            "This letter is sealed.",
            "Hi Bob, sealed",
            "To allies only: psst",
            "Private to referee: a",
        ),
        *("dek cards: a, b", "deal five from cards", "> a quotation", "Done. note to allies: psst"),
    ],
)
def test_nearly_an_order_comes_back(line):
    reading = read(f"My move.\n\n{line}")
    assert [fault.line for fault in reading.faults] == [5]


SECRET = "seal mine field: zebra at 1407 and zebra at 1408 and zebra behind the ridge, zebra too"
LETTER = f"The Panzers go round by the south, as far as they can.\n{SECRET}\n\nMore zebra."


@pytest.mark.parametrize("width", [*range(12, 80, 3), 500])
@pytest.mark.parametrize("joint", ["\n", "\n\n", " ", ""])
def test_no_wrapping_or_joining_passes_a_sealed_text_on(width, joint):
    joined = joint.join(LETTER.split("\n"))
    wrapped = "\n".join(textwrap.fill(line, width) for line in joined.split("\n"))
    assert "zebra" not in passed_on(read(wrapped))


def test_an_order_is_not_lost_in_a_secret_text():
    assert "inside a sealed text" in str(read("seal a: b\nroll 2d6 for it").faults[0])
    assert "inside a note" in str(read("note to allies: b\nroll 2d6 for it").faults[0])
    assert "under the first `end`" in str(read("The\nend\nis near.").faults[0])


def test_a_wrapped_purpose_is_whole():
    roll = f"roll 2d6 for the attack on Tobruk by {'the 15th and ' * 9}the 21st"
    assert [o.text() for o in read(textwrap.fill(roll, 72)).letter.sections[0].orders] == [roll]


def test_a_list_goes_on_after_a_comma_and_nowhere_else():
    (draw,) = read("draw 2 of Rommel, 2x Dummy,\n 1..3").letter.sections[0].orders
    assert draw.items == ("Rommel", "Dummy", "Dummy", "1", "2", "3")
    wrapped = textwrap.fill(f"draw 1 of {', '.join(['Afrika Korps'] * 6)}", 72)
    assert "wrapped end" in str(read(wrapped).faults[0])


def test_a_key_is_never_passed_on(game):
    from pbm.referee.office import open_game

    with open_game(game.path) as office:
        key = office.referee.log.register("keys")["axis"]
    assert "has a key in it" in game.returned("axis", f"I move.\nkey {key.upper()}")


def test_a_letter_that_comes_twice_is_played_once(game):
    game.write("axis", "roll 1d6 for the weather")
    game.take_page()
    assert "accepted before" in game.offer("axis", "roll 1d6 for the weather").output
    game.write("allies", "Again, please.")
    game.write("axis", "roll 1d6 for the weather")


def test_an_attachment_goes_into_the_chain_and_to_the_others(game, tmp_path):
    (log := tmp_path / "turn 1.vlog").write_bytes(content := bytes(range(256)))
    assert "Send the others" in game.write("axis", "See the log.", "--attach", log)
    assert (game.path / "reports/001-attached-turn_1.vlog").read_bytes() == content
    assert sha256(content).hexdigest() in game.seen_by("allies")
    assert pbm("export", game.path, tmp_path / "a.zip").exit_code == 0
    assert pbm("import", tmp_path / "a.zip", tmp_path / "copy").exit_code == 0
    assert pbm("audit", tmp_path / "a.zip").exit_code == 0


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ((), "name the sides"),
        (("--side=a",), "2 to 8 sides"),
        (tuple(f"--side={side}" for side in "abcdefghi"), "2 to 8 sides"),
        (("--side=a", "--side=referee"), "cannot be called referee"),
        (("--side=a", "--side=../b"), "cannot name a side"),
        (("--side=a", "--player=b=computer"), "the computer cannot play"),
    ],
)
def test_a_game_that_cannot_be_made(tmp_path, options, cause):
    result = pbm("new", tmp_path / "g", "--scenario", "open", *options)
    assert result.exit_code == 2 and cause in result.output and not (tmp_path / "g").exists()


def test_commands_that_need_rules_say_so(game):
    for command in (("draft", "--side=axis", "--auto"), ("map",), ("adjudicate", "--as=axis")):
        result = pbm(command[0], game.path, *command[1:])
        assert result.exit_code == 2 and ("open game" in result.output or "no map" in result.output)
    assert pbm("draft", game.path, "--side=axis").stdout.split() == [
        *("game", "tobruk", "side", "axis", "end")
    ]
    assert "any side may write" in pbm("status", game.path).output


@pytest.mark.parametrize("command", ["simulate", "play"])
def test_commands_that_cannot_name_sides_say_how_an_open_game_starts(command, tmp_path):
    result = pbm(command, *[tmp_path / "g"] * (command == "play"), "--scenario", "open")
    assert result.exit_code == 2 and "`pbm new`" in result.output
