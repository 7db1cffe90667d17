"""A letter that is wrapped and quoted is read to the same orders or returned, never to others."""

import textwrap
from random import Random

import pytest

from pbm.errors import PbmError
from pbm.letters.line_breaks import folded
from pbm.letters.reader import read_letter
from tests.letters.test_letters import CLEAN, GAME, START
from tests.mail.test_incoming import QUOTING, ROOT, divs, html, mail, marked, multi, part, run_read

WIDTHS = range(60, 81)
OLD = "game korea-1\nside north\nletter 5\nmove NK-A2 to 0539\nend\n"
ORDERS = [
    *CLEAN.split("\n")[4:-1],
    "standing retreat toward 0144",
    "move " + " ".join(f"NK-I{n}" for n in range(1, 16)) + " to 0540",
    "attack 0542 with " + " ".join(f"NK-I{n}" for n in range(10, 22)),
]
PROSE = [
    "he",
    "is",
    "weak,",
    "so",
    "I",
    "will",
    "not",
    "yet",
    "the",
    "river.",
    "Seoul",
    "and",
    "on",
]
TRAPS = ["move NK-A1 to 0440", "NK-I7", "0440", "pass", "resign", "end", "note", "check", "replace"]
TRAPS += ["dice 2027-01-13", "game over", "side south", "standing auto", "phase combat", "to 0341"]


def prose(chance, traps):
    words = (chance.choice(TRAPS if chance.random() < traps else PROSE) for _ in range(99))
    return " ".join(next(words) for _ in range(chance.randrange(1, 30)))


def a_letter(chance):
    lines, traps = CLEAN.split("\n")[:3], chance.choice([0, 0.05, 0.3])
    for order in ORDERS:
        extra = chance.choice(["", "", "", "", "", "", "", "# ", "note ", "after"])
        lines += [extra + prose(chance, traps)] if extra.endswith(" ") else []
        lines += [""] * (chance.random() < 0.3)
        lines.append(f"{order}  # {prose(chance, traps)}" if extra == "after" else order)
    return "\n".join([*lines, "end\n"])


def wrap(text, width, **options):
    return "\n".join(textwrap.fill(line, width, **options) for line in text.split("\n"))


def understood(body):
    """The orders, the requests and the notes; or None if the letter is returned."""
    try:
        found = mail(body).own.only_letter()
    except PbmError:
        return None
    reading = read_letter(found.for_the_referee(), GAME, START)
    # Two notes in a row reach their reader as one.
    notes = [word for note in found.requests.notes for word in note.text.split() if word != "note"]
    asked = found.requests.asks.keys()
    return None if reading.faults else (reading.letter.lines(), asked, "".join(notes))


def above(text, quotation):
    """A reply with the letter in place of its 'Thanks.'"""
    if isinstance(quotation, str):
        return quotation.replace("Thanks.", text, 1)
    as_html = quotation.replace(b"Thanks.<", divs(text).encode() + b"<")
    return as_html.replace(b"Thanks.\n", text.encode(), 1)


@pytest.mark.parametrize("seed", range(40))
def test_no_wrap_gives_other_orders(seed):
    chance = Random(seed)
    text = a_letter(chance)
    meant = understood(html(f"<pre>{text}</pre>"))
    assert meant[0] == understood("\n".join([*CLEAN.split("\n")[:3], *ORDERS, "end"]))[0]
    plain_ways = [way for way in QUOTING.values() if isinstance(way(OLD), str)]
    for width in WIDTHS:
        wrapped = wrap(text, width, break_on_hyphens=width % 3 == 0)
        assert understood(wrapped) in (meant, None), wrapped
        assert understood(above(wrapped, chance.choice(plain_ways)(OLD))) in (meant, None), wrapped
        assert (
            understood(multi(part(wrapped), html(f"<pre>{text}</pre>"), kind="alternative"))
            == meant
        )
    for way in QUOTING.values():
        assert understood(above(text, way(OLD))) in (meant, None)
        assert understood(way(wrap(text, chance.choice(WIDTHS)))) is None


@pytest.mark.parametrize("width", WIDTHS)
def test_long_orders_and_ordinary_comments_pass_at_any_width(width):
    lines = [*CLEAN.split("\n")[:3], "# The main blow, on the road to Seoul", *ORDERS, "end"]
    lines.insert(
        3, "# He is weak in the west, and I hope that he has not noticed how thin I am there\n"
    )
    text = "\n".join(lines)
    assert understood(wrap(text, width)) == understood(text) is not None


@pytest.mark.parametrize("path", sorted(ROOT.glob("orders/*/*.txt")), ids=lambda path: path.stem)
@pytest.mark.parametrize("width", [72, 76])
def test_no_form_is_made_doubtful(path, width):
    head, _, _ = path.read_text(encoding="utf-8").rpartition("\nend")
    text = f"{head}\npass\nend\n".replace("NUMBER", "1")
    assert wrap(text, width) == text and mail(text).letter.endswith("\npass\nend\n")


@pytest.mark.parametrize("path", sorted(ROOT.glob("examples/*/letters/*")), ids=lambda p: p.name)
def test_a_file_and_a_mail_give_the_same_letter(path, tmp_path):
    text = path.read_text(encoding="utf-8")
    letter = run_read(tmp_path, "letter.txt", text.encode())
    assert mail(text).letter == mail(f"Hello.\n\n{text}\n{marked(OLD)}").letter == letter
    for width in WIDTHS:
        assert mail(wrap(text, width)).letter in (letter, None)


def test_a_folded_order_fits_a_mail_and_reads_the_same():
    lines = folded(ORDERS)
    assert max(map(len, lines)) <= 68 < max(map(len, ORDERS))
    head = CLEAN.split("\n")[:3]
    assert understood("\n".join([*head, *lines, "end"])) == understood(
        "\n".join([*head, *ORDERS, "end"])
    )
