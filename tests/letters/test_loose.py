"""Orders as people write them: taken where there is one reading, and otherwise returned."""

import textwrap
from contextlib import suppress
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pbm.engine import loop
from pbm.errors import PbmError
from pbm.letters.reader import read_letter
from pbm.worlds.catalogue import load_world
from pbm.worlds.installed import game_for
from tests.letters.test_wrapping import understood

KOREA, SOUTH = ("moscow/korea", "north"), ("moscow/korea", "south")
NATO, CAMPAIGN = ("moscow/nato", "ussr"), ("moscow/campaign", "ussr")
STAR, GULF = ("red-star/01-tank-battle", "us"), ("gulf/war", "pact")
EAST, WEST = ("ww3/three-way", "east"), ("ww3/three-way", "west")
COMMENT = "# I have thought about this for a long while, and it seems to me that"


@cache
def start(scenario):
    game = game_for(load_world(scenario))
    return game, loop.begin(game).position


def letter(side, orders):
    return f"game g\nside {side}\nletter 1\n{orders}\nend\n"


def read(who, orders):
    return read_letter(letter(who[1], orders), *start(who[0]))


def in_full(who, orders):
    reading = read(who, orders)
    assert reading.faults == []
    return "\n".join(reading.letter.lines()[3:-1]).removesuffix("\npass")


@pytest.mark.parametrize(
    ("who", "typed", "meant"),
    [
        (KOREA, "place I11 and I12 in 641", "place NK-I11 NK-I12 0641"),
        (KOREA, "Place a1, a2, and i1 at PYONGYANG.", "place NK-A1 NK-A2 NK-I1 0539"),
        (KOREA, "move NK-I1..NK-I3 to Seoul", "move NK-I1 NK-I2 NK-I3 to 0341"),
        (KOREA, "move NK-I9..I11 539 Kaesong", "move NK-I9 NK-I10 NK-I11 0539 0439"),
        (KOREA, "abort F1\N{HORIZONTAL ELLIPSIS}F3", "abort NK-F1 NK-F2 NK-F3"),
        (KOREA, "abort NK-F3..1", "abort NK-F3 NK-F2 NK-F1"),
        (KOREA, "attack at Seoul with stack in Kaesong", "attack 0341 with stack-0439"),
        (KOREA, "move stack-539 and A1 to 440", "move stack-0539 NK-A1 to 0440"),
        (KOREA, "standing retreat toward Pusan", "standing retreat toward 0144"),
        (
            KOREA,
            "attack 440 with A1\ndefender retreats Seoul 241 else 441\n"
            "on D2 and D3 advance A1 to Uijongbu",
            "attack 0440 with NK-A1\n  defender retreats 0341 0241 else 0441\n"
            "  on D2 D3 advance NK-A1 to 0440",
        ),
        (SOUTH, "ferry F1 and B12 to Japan", "ferry SK-F1 US-B12 to Japan"),
        (SOUTH, "intercept NK-F1..F2 with F3", "intercept NK-F1 NK-F2 with SK-F3"),
        (NATO, "move 47GT to east berlin", "move SU-47GT to 2908"),
        (NATO, "move BorT Karl Marx Stadt Wurzburg", "move SU-BorT 3005 3203"),
        (NATO, "move 47GT Wuerzburg LIÈGE Mo i Rana", "move SU-47GT 3203 3704 3527"),
        (CAMPAIGN, "move 47GT NW 809 to Alma-Ata", "move SU-47GT NW0809 to SW1038"),
        (STAR, "move 111 and 112 to Ostrode", "move US-111 US-112 to 1544"),
        (STAR, "place US-111..113 at Erlbrunn", "place US-111 US-112 US-113 1635"),
        (STAR, "fire at SU-111 with 110 and 011", "fire at SU-111 with US-110 US-011"),
        (STAR, "drop 111 in Weidach", "drop US-111 to 2529"),
        (GULF, "move 23R and 164R to Qom", "move SU-23R SU-164R to 3930"),
        (GULF, "drop 104a at H-4", "drop SU-104a on 3105"),
        (GULF, "superiority mig21a at Persian Gulf", "superiority SU-MiG21a in Persian-Gulf"),
        (GULF, "standing support at Van and Qom", "standing support 4814 3930"),
        (EAST, "sail 2 x SSN-2827 to Cape Town", "sail 2xSU-SSN-2827 to 0625"),
        (EAST, "place 5xSU-pool in 642", "place 5xSU-pool 0642"),
        (WEST, "attack Perth and 642 with 2xUS-Sydney", "attack 0638 0642 with 2xUS-0642"),
        (WEST, "sail AU-SB-642 to Rio de Janeiro", "sail AU-SB-0642 to 0917"),
    ],
)
def test_an_order_with_one_reading_is_spelt_out(who, typed, meant):
    assert in_full(who, typed) == meant


@pytest.mark.parametrize(
    ("who", "typed", "fault"),
    [
        (NATO, "move 47GT to Moscow", "'Moscow' may be 1121, 1220 or 1221"),
        (CAMPAIGN, "move SU-47GT to 1221", "'1221' may be NW1221, NE1221, SW1221 or SE1221"),
        (SOUTH, "move 1C to Seoul", "'1C' may be SK-1C or US-1C"),
        (SOUTH, "intercept F1 with SK-F3", "write it in full: NK-F1 or SK-F1"),
        (KOREA, "displace I4 to 0241", "write it in full: NK-I4 or SK-I4"),
        (STAR, "fire 111 with US-110", "write it in full: SU-111 or US-111"),
        (("gulf/war", "nato"), "cut 23R", "write it in full: SU-23R"),
        (WEST, "sail SB-2422 to 2220", "US-SB-2422"),
        (KOREA, "move B12 to Seoul", "there is no unit B12"),
        (KOREA, "move A1 539 and 439", "`and 439` may be the next hex of the path, or another"),
        (KOREA, "retreat 0341 and 0241", "`and 0241` may be the next hex"),
        (KOREA, "move A1 to 440 and move A2 to 441", "`and` joins two orders"),
        (KOREA, "move A1 and", "the order stops at `and`"),
        (KOREA, "move A1 at 539 to 440", "`at 0539` may be where the units stand"),
        (KOREA, "move A1 in Kaesong", "`in 0439` may be where the units stand"),
        (KOREA, "fly F1 at Seoul", "`at 0341` may be where the units stand"),
        (KOREA, "attack 440 with A1 in 439", "`in 0439` may be where the units stand"),
        (KOREA, "move I21..I23 to Seoul", "takes in NK-I23, and there is no such unit"),
        (KOREA, "move SK-I1..SK-I3 to Seoul", "takes in SK-I1, which is not yours"),
        (KOREA, "move NK-I1..SK-I3 to Seoul", "is not a range"),
        (KOREA, "move A1..I3 to Seoul", "is not a range"),
        (KOREA, "move I1..I999 to Seoul", "more than 50 units"),
        (KOREA, "move " + "I1..I22 " * 30 + "to Seoul", "more than 500 words"),
        (KOREA, "move NK-I1 .. NK-I3 to 0341", "write `NK-I1..NK-I3` without blanks"),
        (KOREA, "move I1\N{HORIZONTAL ELLIPSIS} I3 to 0341", "write `I1..I3` without blanks"),
        (KOREA, "move NK-I1..\nNK-I3 to 0341", "write `NK-I1..NK-I3` without blanks"),
        (KOREA, "move A1 and NK-I99 to Seoul", "there is no unit NK-I99"),
        (KOREA, "move A1 to Seol", "did you mean Seoul?"),
        (KOREA, "place A1 in Pyongyan", "did you mean Pyongyang?"),
        (KOREA, "move A1 to 999", "there is no hex 999"),
        (KOREA, "move A1 539 439\nUijongbu:\nmove A2 539", "'Uijongbu' may start a heading"),
        (GULF, "lose 2", "expected a unit, but found '2'"),
    ],
)
def test_an_order_in_doubt_is_returned_with_the_choices(who, typed, fault):
    (found,) = read(who, typed).faults
    assert fault in str(found)


def test_a_number_that_is_both_a_unit_and_a_hex_is_returned():
    game, position = start(STAR[0])
    hexes = {**game.world.map.hexes, "0112": game.world.map.hexes["1544"]}
    world = game.world.model_copy(
        update={"map": game.world.map.model_copy(update={"hexes": hexes})}
    )
    wider = type(game).__new__(type(game))
    wider.world = world
    (found,) = read_letter(letter("us", "move 111 112 1544"), wider, position).faults
    assert "`move US-111 to 0112 1544`" in found.message
    assert "`move US-111 US-112 to 1544`" in found.message


def test_only_an_order_that_was_spelt_out_gets_a_note():
    notes = read(KOREA, "move NK-A1 to 0440\nmove A2 to Seoul").notes
    assert list(map(str, notes)) == ["line 5: read as `move NK-A2 to 0341`"]


def test_dots_that_can_be_no_range_are_still_punctuation():
    assert in_full(KOREA, "move NK-A1... NK-I3... 0539... 0439") == "move NK-A1 NK-I3 0539 0439"


def test_ranges_cannot_make_a_letter_endless():
    with pytest.raises(PbmError, match="50,000 words"):
        read(KOREA, ("abort " + "I1..I22 " * 20 + "\n") * 120)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("move A1\nand A2\nI1..I2 to\nSeoul", "move NK-A1 NK-A2 NK-I1 NK-I2 to 0341"),
        ("place A1\nat Seoul", "place NK-A1 0341"),
        ("place A1\nSeoul", "place NK-A1 0341"),
        (f"move A1 to 440\n{COMMENT}\nSeoul", "move NK-A1 to 0440"),
        (f"move A1 539\n{COMMENT}\nSeoul is weak", "move NK-A1 0539"),
    ],
)
def test_an_order_runs_on_over_lines_and_prose_stays_prose(typed, meant):
    assert in_full(KOREA, typed) == meant


@pytest.mark.parametrize("above", [COMMENT, "note" + COMMENT[1:]])
@pytest.mark.parametrize(
    ("who", "order", "tail"),
    [
        (KOREA, "abort F1", "F2"),
        (KOREA, "abort F1", "and F2 and F3 and F4 and F5"),
        (KOREA, "abort F1", "F2..F4"),
        (KOREA, "move A1 539", "Kaesong"),
        (KOREA, "move A1 539", "to Kaesong"),
        (KOREA, "move A1 539", "Kaesong Uijongbu Seoul Inchon"),
        (NATO, "move 47GT 2907", "East Berlin"),
        (NATO, "move 47GT 1222", "Moscow"),
        (NATO, "lose 47GT", "and BorT"),
        (EAST, "attack 2324 with SU-2325", "and SSN-2827"),
    ],
)
def test_the_rest_of_an_order_under_a_long_comment_is_not_dropped(who, order, tail, above):
    faults = read(who, f"{order}\n{above}\n{tail}").faults
    assert [fault.line for fault in faults if "only the wrapped end" in fault.message] == [6]


@pytest.mark.parametrize("width", range(60, 81))
def test_a_wrapped_mail_gives_the_same_orders_or_is_returned(width):
    typed = [
        "attack at Uijongbu with A1 and A2 and I1..I3 and I4 and I5 and I6 and I7 and I8 and F1",
        "move I10 and I11 and I12 and I13 and I14 Pyongyang Kaesong Uijongbu Seoul Inchon",
    ]
    meant = [
        "attack 0440 with NK-A1 NK-A2 NK-I1 NK-I2 NK-I3 NK-I4 NK-I5 NK-I6 NK-I7 NK-I8 NK-F1",
        "move NK-I10 NK-I11 NK-I12 NK-I13 NK-I14 0539 0439 0440 0341 0340",
    ]
    attack, move = (understood(letter("north", textwrap.fill(line, width))) for line in typed)
    assert attack[0][3:-1] == meant[:1]
    assert move is None or move[0][3:-1] == meant[1:]


WORDS = "move attack place lose with to and in at else stack A1 I1..I3 .. Seoul 341 0440 NK-A2 # 2"


@given(st.lists(st.sampled_from([*WORDS.split(), "\n", "\n", COMMENT + "\n"]), max_size=14))
def test_a_jumble_is_returned_or_has_a_full_form_that_reads_strictly(words):
    with suppress(PbmError):
        reading = read(KOREA, " ".join(words))
        if not reading.faults:
            again = read_letter("\n".join(reading.letter.lines()), *start(KOREA[0]))
            assert (again.faults, again.notes) == ([], [])
            assert again.letter.lines() == reading.letter.lines()


def test_a_loose_letter_is_played_and_stored_in_full(table):
    table.play("north", "move A1 and A2 to 540\nmove I4..I5 to Pyongyang")
    assert [table.hex_of(unit) for unit in ("NK-A2", "NK-I5")] == ["0540", "0539"]
    again = table.letter("north", "move NK-A1 NK-A2 to 0540\nmove NK-I4 NK-I5 to 0539", 3)
    assert "was accepted before" in table.send(again).output
