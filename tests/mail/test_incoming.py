"""Finding a letter in a message. The messages are model-written imitations of mail programs."""

import base64
import csv
import json
import quopri
import struct
import textwrap
from html import escape
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from pbm.cli.mail import read
from pbm.errors import PbmError
from pbm.mail.incoming import read_message
from pbm.mail.saved import is_message

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = ROOT.parent / "shared" / "mail"

ENVELOPE = "game yalu\nside south\nletter 4\nkey fig-heron-12\n"
ORDERS = "move SK-I4 0341 0340\nattack 0439 with SK-I8 SK-1C\n"
LETTER = f"{ENVELOPE}{ORDERS}end\n"
OLD = "game yalu\nside south\nletter 3\npass\nend\n"
FORM = f"{ENVELOPE}\n# Write `pass`, or any of:\n#   move UNIT... HEX...\n\nend\n"
JSON = json.dumps({"game": "yalu", "side": "south", "letter": 4, "orders": []}, indent=1)
WROTE = "On Fri, 8 Jan 2027 at 07:40, Referee <pbm@example.org> wrote:"
BLOCK = "From: Referee <pbm@example.org>\nSent: 8 January 2027 07:40\nTo: South\nSubject: yalu\n"
FULL_COMMENT = "# the river line cannot be held for more than another turn, so I may well"


def part(body, kind="text/plain; charset=utf-8", headers=""):
    data = body.encode() if isinstance(body, str) else body
    return f"Content-Type: {kind}\n{headers}\n".encode() + data


def html(body):
    return part(body, "text/html; charset=utf-8")


def divs(text):
    return "".join(f"<div>{escape(line) or '<br>'}</div>" for line in text.splitlines())


def attached(data, name, kind="application/octet-stream"):
    headers = f'Content-Disposition: attachment; filename="{name}"\n'
    return part(base64.encodebytes(data), kind, headers + "Content-Transfer-Encoding: base64\n")


def multi(*parts, kind="mixed"):
    rule = f"\n--{kind}".encode()
    body = b"".join(rule + b"\n" + each for each in parts) + rule + b"--\n"
    return part(body, f"multipart/{kind}; boundary={kind}")


def both(plain, markup):
    return multi(part(plain), html(markup), kind="alternative")


def mail(body, headers="Subject: Re: yalu\n"):
    content = part(body) if isinstance(body, str) else body
    raw = f"From: South <South@Example.org>\n{headers}".encode() + content
    return outcome(raw.replace(b"\n", b"\r\n"))


def outcome(raw):
    """The letter as `pbm read` prints it, or why there is none."""
    message = read_message(raw)
    own, letter, fault = message.own, None, None
    if (own.letters or own.fault) and not message.automatic:
        try:
            found = own.only_letter()
            fault = "; ".join(map(str, found.faults)) or None
            letter = None if fault else found.spelt()
        except PbmError as error:
            fault = str(error)
    quoted = tuple(each.spelt() for each in own.quoted)
    return SimpleNamespace(
        **vars(message), letter=letter, fault=fault, quoted=quoted, text=own.words
    )


def marked(text):
    return textwrap.indent(text, "> ", lambda line: True)


def wrapped(text, width):
    lines = (textwrap.fill(line, width, break_on_hyphens=False) for line in text.split("\n"))
    return "\n".join(lines)


def with_lines(lines):
    return f"{ENVELOPE}{lines}\nend\n"


def winmail(content):
    attribute = struct.pack("<BHHI", 2, 0x800F, 6, len(content)) + content
    return b"\x78\x9f\x3e\x22\1\0" + attribute + struct.pack("<H", sum(content) % 0x10000)


QUOTED_PRINTABLE = "Content-Transfer-Encoding: quoted-printable\n"
FLOWED = "text/plain; format=flowed"
DASHED = LETTER.replace("SK-", "SK\u2013")
HABITS = {
    "soft break in a word": part(LETTER.replace("ack", "a=\nck"), headers=QUOTED_PRINTABLE),
    "quoted-printable": part(quopri.encodestring(DASHED.encode()), headers=QUOTED_PRINTABLE),
    "padded lines": part(LETTER.replace("ack ", "a=\nck=20"), headers=QUOTED_PRINTABLE)
    .replace(b"e\n\n", b"e (qp) \n\n")
    .replace(b"=\n", b"=  \n"),
    "base64": part(
        base64.encodebytes(LETTER.encode()), headers="Content-Transfer-Encoding: base64\n"
    ),
    "flowed": part(LETTER.replace("with ", "\nwith "), FLOWED),
    "flowed in a word": part(LETTER.replace("0340", "03 \n40"), f"{FLOWED}; delsp=yes"),
    "flowed, with typed blanks": part(LETTER.replace("\n", " \n"), FLOWED),
    "hard wrap": LETTER.replace(" 0340", "\n0340").replace(" SK-1C", "\nSK-1C"),
    "run together": LETTER.replace("\n", ""),
    "run together in part": "Hello." + ENVELOPE.replace("\n", "") + "\n" + ORDERS[:-1] + "end",
    "run together with blanks": LETTER.replace("\n", " "),
    "run together beside HTML": both(f"{ENVELOPE}# a{ORDERS}end".replace("\n", ""), divs(LETTER)),
    "HTML only": html(f"<title>game x</title><style>p {{}}</style>{divs(LETTER)}"),
    "HTML breaks": html(LETTER.replace("\n", "<br/>").replace(" ", "\n")),
    "HTML unclosed paragraphs": html("<![if !mso]><![odd]><p>" + LETTER.replace("\n", "<p>")),
    "HTML preformatted": html(f"<pre>{LETTER}</pre>"),
    "HTML link": html(divs(LETTER).replace("0341 0340", '<a href="tel:1">0341&nbsp;0340</a>')),
    "HTML indent": html(f'<blockquote style="margin:0 0 0 40px;border:none">{divs(LETTER)}'),
    "HTML answer inside the wrapper": html(
        f'<div class="gmail_quote">{divs(LETTER + WROTE)}<blockquote>{divs(OLD)}</blockquote></div>'
    ),
    "HTML answer under the quotation": html(
        f'<div class="gmail_quote">{divs(WROTE)}<blockquote>{divs(OLD)}</blockquote>{divs(LETTER)}'
    ),
    "double spacing": LETTER.replace("\n", "\n\n"),
    "hard blanks": LETTER.replace(" ", "\xa0"),
    "invisible characters": "\ufeff" + LETTER.replace("0341 ", "03\u200b41\u202f"),
    "indented": "My orders:\n\n" + textwrap.indent(LETTER.replace("\n", "  \n"), "    "),
    "smart dashes": LETTER.replace("SK-I", "SK\u2014I").replace("SK-1", "SK\u22121"),
    "capitals and stops": "".join(f"{x[0].upper()}{x[1:]}. \n" for x in LETTER.splitlines()),
    "link targets": LETTER.replace("0340", "0340<tel:03410340>"),
    "bold": LETTER.replace("game yalu", "*game yalu*").replace("end", "*end*"),
    "quotation below": f"{LETTER}\n{WROTE}\n{marked(OLD)}",
    "quotation above": f"{WROTE}\n\n{marked(OLD)}\n{LETTER}",
    "quotation between": f"{ENVELOPE}> Your move.\n{ORDERS}> Good luck.\nend",
    "quotation without marks": f"{LETTER}\n{BLOCK}\n{OLD}",
    "quotation by indenting": f"{LETTER}\n" + textwrap.indent(OLD, "\t"),
    "attribution touching": f"{LETTER[:-1]}{WROTE}\n{OLD}",
    "signature": f"Game on!\nMove fast, I say.\n{LETTER}-- \nSouth\nSent from a telephone",
    "blank form beside it": f"{LETTER}\n{FORM}",
    "blank form attached": multi(part(LETTER), attached(FORM.encode(), "form.txt")),
    "the same twice": multi(part(LETTER), attached(LETTER.encode(), "orders.txt")),
    "winmail.dat": multi(part("Attached."), attached(winmail(LETTER.encode()), "winmail.dat")),
    "beside winmail.dat": multi(part(LETTER), attached(b"noise", "winmail.dat")),
    "UTF-8 called Latin": part(DASHED, "text/plain; charset=iso-8859-1"),
    "Windows called UTF-8": part(DASHED.encode("cp1252")),
    "unknown charset": part(DASHED, "text/plain; charset=x-unknown"),
    "a codec that is no charset": part(DASHED.encode("cp1252"), "text/plain; charset=hex"),
    "UTF-16 attached": multi(part("Here."), attached(LETTER.encode("utf-16"), "turn")),
    "UTF-16 without its mark": multi(attached(LETTER.encode("utf-16-le"), "turn.txt")),
    "beside a picture": multi(part(LETTER), attached(b"\x89PNG", "logo.png", "image/png")),
    "mbox escape": f">From here on I attack.\n{LETTER}",
}


@pytest.mark.parametrize("habit", HABITS)
def test_the_letter_survives(habit):
    message = mail(HABITS[habit])
    assert (message.letter, message.fault, message.automatic) == (LETTER, None, None)


QUOTING = {
    "marks": lambda text: f"Thanks.\n\n{WROTE}\n{marked(text)}",
    "marks twice": lambda text: f"Thanks.\n\n{marked(marked(text))}",
    "header block": lambda text: f"Thanks.\n\n{BLOCK}\n{text}",
    "bold header block": lambda text: f"Thanks.\n*From:* Referee\n*Sent:* Friday\n*To:* S\n{text}",
    "Finnish block": lambda text: f"Thanks.\nLähettäjä: a@example.org\nPäivä: 8\nAihe: y\n{text}",
    "rule": lambda text: f"Thanks.\n{'_' * 32}\n{text}",
    "banner": lambda text: f"Thanks.\n-----Original Message-----\n{text}",
    "attribution": lambda text: f"Thanks.\n   {WROTE}  \n\n {text}",
    "wrapped attribution": lambda text: f"Thanks.\n\n{wrapped(WROTE, 42)}\n{text}",
    "German attribution": lambda text: f"Thanks.\nAm 08.01.2027 um 07:40 schrieb pbm:\n{text}",
    "Zoho": lambda text: f"Thanks.\n\n---- {WROTE[:-1]} ----\n\n{text}",
    "no colon": lambda text: f"Thanks.\n\n{WROTE[:-1]}\n{text}",
    "date and address": lambda text: f"Thanks.\n\n2027-01-08 7:40 GMT <pbm@example.org>\n{text}",
    "bold banner": lambda text: f"Thanks.\n\n*-----Original Message-----*\n{text}",
    "indent": lambda text: "Thanks.\n\n" + textwrap.indent(f"Your report.\n{text}", "    "),
    "blockquote": lambda text: html(f"Thanks.<blockquote>{divs(text)}</blockquote>"),
    "Yahoo": lambda text: html(f'Thanks.<div class="ydp1yahoo_quoted">{divs(text)}</div>'),
    "Proton": lambda text: html(f'Thanks.<div class="protonmail_quote">{divs(text)}</div>'),
    "Outlook": lambda text: html(f'Thanks.<div id="x_divRplyFwdMsg">yalu</div>{divs(text)}'),
    "Word": lambda text: html(f"Thanks.{divs(BLOCK).replace('From:', '<b>From:</b>')}{divs(text)}"),
    "HTML alone shows it": lambda text: both(
        f"Thanks.\n{text}", f"Thanks.<blockquote>{divs(text)}</blockquote>"
    ),
}


@pytest.mark.parametrize("way", QUOTING)
@pytest.mark.parametrize(("text", "quoted"), [(LETTER, (LETTER,)), (FORM, ())])
def test_a_quoted_letter_is_never_taken(way, text, quoted):
    message = mail(QUOTING[way](text))
    assert (message.letter, message.fault, message.quoted) == (None, None, quoted)
    assert message.text == "Thanks."


def test_orders_typed_into_a_quotation_are_noticed_though_they_have_no_mark():
    message = mail(f"{WROTE}\n{marked(ENVELOPE)}\n{ORDERS}\n> end\n")
    assert (message.letter, message.quoted) == (None, (LETTER,))


def test_a_letter_that_is_also_quoted_is_not_listed_as_quoted():
    assert mail(LETTER + marked(LETTER) + marked(OLD)).quoted == (OLD,)


@pytest.mark.parametrize("path", sorted(ROOT.glob("orders/*/*.txt")), ids=lambda path: path.stem)
@pytest.mark.parametrize("width", [64, 66, 70, 72, 76])
def test_a_wrapped_blank_form_is_no_letter(path, width):
    form = wrapped(path.read_text(encoding="utf-8"), width)
    assert mail(f"Thanks.\n\n{form}").letter is None
    assert mail(f"{LETTER}\n{form}").letter == LETTER
    assert mail(marked(form)).quoted == ()


@pytest.mark.parametrize("tail", ["go back", "give up Seoul and 0242", "end", "x" * 70 + "\nnow"])
def test_a_tail_that_is_plainly_prose_is_a_comment(tail):
    assert mail(with_lines(f"{FULL_COMMENT}\n{tail}\n{ORDERS}")).letter == LETTER


IN_DOUBT = [
    "pass",
    "mvoe SK-I4 0341",
    "standng auto",
    "resign",
    "0242",
    "attack across it with all",
]


@pytest.mark.parametrize("line", IN_DOUBT)
@pytest.mark.parametrize("above", [FULL_COMMENT, f"note {FULL_COMMENT[5:]}"])
def test_a_line_that_may_be_a_tail_or_an_order_is_named(line, above):
    fault = mail(with_lines(f"{above}\n{line}")).fault
    assert f"line 6: `{line}` may be only the wrapped end" in fault and "blank line" in fault


EVIDENCE = {
    "HTML": lambda text: both(text, divs(text)),
    "flowed": lambda text: part(text, FLOWED),
    "attached": lambda text: multi(part("Here."), attached(text.encode(), "turn.txt")),
    "a blank line": lambda text: text.replace("Seoul\n", "Seoul\n\n"),
    "an indent": lambda text: text.replace("Seoul\n", "Seoul\n  "),
    "a longer line": lambda text: text.replace("attack", f"# {'so on ' * 15}\nattack"),
}


@pytest.mark.parametrize("evidence", EVIDENCE)
def test_evidence_that_a_line_was_typed_settles_it(evidence):
    attack, more = "attack 0440 with NK-A1 NK-A2", "NK-I1 NK-I2 NK-I3"
    typed = with_lines(f"{attack}   # the main blow, on the road to Seoul\n{more}")
    assert mail(typed).letter is None
    assert mail(EVIDENCE[evidence](typed)).letter == with_lines(f"{attack} {more}")


def test_a_typed_blank_in_flowed_text_does_not_swallow_the_order_under_a_comment():
    assert "line 6: `pass`" in mail(part(with_lines("# a lull \npass"), FLOWED)).fault


def test_an_order_that_is_quoted_inside_the_writers_own_letter_is_named():
    assert "line 5: this order is quoted" in mail(with_lines("> move SK-I4 0341\npass")).fault


@pytest.mark.parametrize(
    "text",
    [f"check\n{LETTER}", f"Hi!\nPlease check.\n{LETTER}", f"{LETTER}P.S. Can you check this?"],
)
def test_check_counts_outside_the_letter_too(text):
    assert mail(text).letter == LETTER.replace("end", "check\nend")
    assert mail(LETTER + marked(text)).letter == LETTER


def test_a_path_goes_on_under_a_short_comment():
    typed = "move SK-I4 0341  # back across the river\n0340"
    assert mail(with_lines(typed)).letter == with_lines("move SK-I4 0341 0340")


def test_requests_pass_through_without_a_letter_line():
    lines = "status\ncheck\naway until 2027-01-20\ntimezone Europe/Berlin\nresign"
    letter = f"game other\nside blue\n{lines}\nnote Hex 3: “mine”,  *all* \u2013 mine.\nend\n"
    assert mail(letter).letter == letter


def test_a_wrapped_note_is_rejoined():
    note = "note " + "Well played: I never saw that coming, and it will cost me dear. " * 3
    letter = with_lines(f"{note.strip()}\npass")
    assert mail(wrapped(letter.replace("\npass", "\n\npass"), 72)).letter == letter
    assert mail(both(wrapped(letter, 72), divs(letter))).letter == letter


def test_clauses_that_have_run_together_are_parted():
    letter = with_lines(
        "attack 0439 with SK-I8\ndefender retreats 0438\non D2 advance SK-I8 to 0439\n"
        "standing lose weakest\nreplace SK-I2 0341\nstanding no interception\nphase combat\npass"
    )
    assert mail(letter.replace("\n", "")).letter == letter


@pytest.mark.parametrize(
    "body", [JSON, f"Here:\n{JSON}\n-- \nSouth", multi(attached(JSON.encode(), "turn.json"))]
)
def test_json_is_verbatim(body):
    assert mail(body).letter == JSON


FAULTS = [
    (LETTER + OLD, "two different"),
    (LETTER + JSON, "two different"),
    (multi(part(LETTER), attached(OLD.encode(), "old.txt")), "two different"),
    (both(LETTER, divs(OLD)), "plain text and its HTML"),
    (ENVELOPE + ORDERS, "cut off"),
    (JSON[:-3], "not valid JSON"),
    (FORM, "no orders"),
    (f"{ENVELOPE}# go{ORDERS}end".replace("\n", ""), "run together"),
    (with_lines(f"{FULL_COMMENT}\nresign"), "blank line"),
    (with_lines(f"{FULL_COMMENT}\nnote the gap at 0341"), "blank line"),
    (multi(part("Here."), attached(winmail(LETTER.encode())[:-9], "winmail.dat")), "winmail.dat"),
    (multi(part("Here."), attached(b"%PDF-1.7", "turn.pdf")), "turn.pdf is a PDF"),
    (f"---------- Forwarded message ---------\n{BLOCK}\n{LETTER}", "forwarded"),
    (f"Thanks.\n----- Forwarded Message ----- {' '.join(BLOCK.split())}\n{LETTER}", "forwarded"),
    (f"Begin forwarded message:\n\n{marked(LETTER)}", "forwarded"),
    (multi(part("See this."), part(f"{BLOCK}\n{LETTER}", "message/rfc822")), "forwarded"),
    (b"Content-Type: message/rfc822\n\n" * 3000, "too many parts"),
    (b"".join(part(f"--{n}\n", f"multipart/mixed; boundary={n}") for n in range(99)), "too many"),
    (html("<div>" * 700_000), "too long"),
    ("x\n" * 100_000, "too long"),
]


@pytest.mark.parametrize(("body", "cause"), FAULTS, ids=[cause for _, cause in FAULTS])
def test_a_letter_that_cannot_be_taken_has_its_cause(body, cause):
    message = mail(body)
    assert message.letter is None
    assert cause in message.fault
    assert message.sender == "south@example.org"


def test_a_forward_is_known_by_its_subject_but_may_carry_a_letter_above_it():
    assert "forwarded" in mail(f"{BLOCK}\n{OLD}", "Subject: FW: yalu\n").fault
    assert mail(f"{LETTER}{BLOCK}\n{OLD}", "Subject: FW: yalu\n").letter == LETTER


@pytest.mark.parametrize("junk", ["<div>", "<a ", "<!--", "</b>", "<blockquote>"])
def test_endless_markup_under_a_letter_does_no_harm(junk):
    assert mail(html(divs(LETTER) + junk * 30_000)).letter == LETTER


@settings(deadline=None)
@given(st.sampled_from(list(HABITS.values())), st.integers(0, 400), st.binary(max_size=12))
def test_a_damaged_message_raises_nothing(body, at, noise):
    raw = part(body) if isinstance(body, str) else body
    message = mail(raw[:at] + noise + raw[at + len(noise) :])
    assert not (message.letter and message.fault)
    repr(message).encode()


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="sample mail is not shipped; see ../shared/mail")
def test_the_sample_messages():
    with (SAMPLES / "index.csv").open(encoding="utf-8") as index:
        rows = list(csv.DictReader(index))
    letters = {row["file"]: outcome((SAMPLES / row["file"]).read_bytes()) for row in rows}
    for row in rows:
        message = letters[row["file"]]
        if row["expected"] == "ignore":
            assert message.automatic and not message.letter, row["file"]
        else:
            lines = message.letter.splitlines()
            assert lines[:3] == ["game korea-1", "side north", "letter 1"], row["file"]
            assert lines[3:] == ["move NK-1A 0734 0634 0534", "move NK-2A 0735 0635", "end"]


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="sample mail is not shipped; see ../shared/mail")
def test_the_messages_that_were_once_misread():
    folder = SAMPLES.parent / "faults" / "mail"
    for name, _, expected in list(csv.reader((folder / "index.csv").read_text().splitlines()))[1:]:
        message = outcome((folder / name).read_bytes())
        if expected.endswith("returned"):
            assert "may be only the wrapped end" in message.fault, name
        elif expected == "no letter":
            assert not (message.letter or message.fault), name
        else:
            assert message.letter.splitlines()[3:] == [expected, "end"], name


@pytest.mark.parametrize(
    ("data", "name", "expected"),
    [
        (b"From: a@example.org\nMessage-ID: <1@example.org>\n\nhello", "1", True),
        (b"From a@example.org Fri Jan  8\nReceived: by x\n y\nFrom: a\n\n", "saved.txt", True),
        (b"\xef\xbb\xbfSubject: yalu\r\n\r\nhello", "A.EML", True),
        (b"From: South\nTo: Referee\n\n" + LETTER.encode(), "letter.txt", False),
        (b"Game: yalu\nSide: south\n", "letter.txt", False),
        (LETTER.encode(), "letter.eml", False),
        (JSON.encode(), "letter.json", False),
    ],
)
def test_a_message_is_told_from_a_letter(data, name, expected):
    assert is_message(data, name) is expected


def run_read(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    return CliRunner().invoke(read, [str(tmp_path / name)], catch_exceptions=False).output


def test_read_prints_one_order_a_line(tmp_path):
    assert run_read(tmp_path, "a.txt", HABITS["hard wrap"].encode("utf-16")) == LETTER
    assert run_read(tmp_path, "a.eml", html(divs(LETTER))) == LETTER


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (part("Hello"), "no letter found"),
        (part(marked(LETTER)), "inside a quotation"),
        (part(LETTER + OLD), "two different"),
        (part(LETTER, headers="Auto-Submitted: auto-replied\n"), "automatic"),
    ],
)
def test_read_names_the_cause(tmp_path, data, cause):
    with pytest.raises(PbmError, match=cause):
        run_read(tmp_path, "a.eml", data)
