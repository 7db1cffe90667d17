"""Text and tables, as different programs save them."""

import io
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pbm.errors import PbmError
from pbm.files.spreadsheet import Row, read_rows
from pbm.files.text import decode, read_bytes

TEXT = "move Köln 0539 \u2013 “now”\nend\n"


def zip_with(member):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as file:
        file.writestr(member, "<xml/>")
    return archive.getvalue()


def cells_of(text):
    return [row.cells for row in read_rows(text.encode(), "units.csv")]


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_unicode_is_read_with_or_without_a_mark(encoding, mark):
    assert decode((mark + TEXT).encode(encoding), "letter.txt") == TEXT


def test_windows_text_is_the_fall_back():
    assert decode(TEXT.encode("cp1252"), "letter.txt") == TEXT


@pytest.mark.parametrize("end", ["\r\n", "\r", "\r\r\n"])
def test_line_ends_become_newlines(end):
    assert decode(TEXT.replace("\n", end).encode(), "letter.txt") == TEXT


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (zip_with("xl/workbook.xml"), r"\.xlsx.*CSV"),
        (zip_with("word/document.xml"), r"\.docx.*Plain Text"),
        (zip_with("page.csv"), "zip archive.*unpack"),
        (b"%PDF-1.7\n", "PDF.*plain text"),
        (rb"{\rtf1\ansi end}", "RTF.*Plain Text"),
        (b"one\ntwo\x00\x01", "not a text file .line 2"),
        (TEXT.encode("utf-16")[:-1], "cut off"),
    ],
    ids=["xlsx", "docx", "zip", "pdf", "rtf", "binary", "cut"],
)
def test_what_is_not_text_is_named(data, message):
    with pytest.raises(PbmError, match=f"letter.txt .*{message}"):
        decode(data, "letter.txt")


def test_a_file_may_reach_the_limit_but_not_pass_it(tmp_path):
    path = tmp_path / "letter.txt"
    path.write_bytes(b"pass")
    assert read_bytes(path, 4) == b"pass"
    with pytest.raises(PbmError, match="larger than 3 bytes"):
        read_bytes(path, 3)


@pytest.mark.parametrize(("name", "message"), [("gone.txt", "does not exist"), ("", "is a folder")])
def test_a_path_that_is_no_file_is_refused(tmp_path, name, message):
    with pytest.raises(PbmError, match=message):
        read_bytes(tmp_path / name, 10)


def test_a_forbidden_file_is_refused(tmp_path, monkeypatch):
    def forbid(*_):
        raise PermissionError

    with monkeypatch.context() as patch, pytest.raises(PbmError, match="no permission"):
        patch.setattr(Path, "open", forbid)
        read_bytes(tmp_path / "letter.txt", 10)


@pytest.mark.parametrize("separator", ",;\t|")
def test_the_separator_is_found_below_a_title(separator):
    table = "id,hex\nA1,0539\nA2,0540\n".replace(",", separator)
    assert cells_of("Korea\n\n" + table) == [
        ("Korea",),
        ("id", "hex"),
        ("A1", "0539"),
        ("A2", "0540"),
    ]


def test_commas_in_titles_and_decimals_do_not_hide_semicolons():
    assert cells_of("Costs, 1\nKorea, 2\nkind;cost\nroad;0,5\ntrail;1,5")[-1] == ("trail", "1,5")


def test_semicolons_inside_cells_do_not_hide_commas():
    assert cells_of("road,hexes\nA,01;02;03\nB,04;05;06")[-1] == ("B", "04;05;06")


def test_a_sep_line_decides_and_is_counted():
    assert read_rows(b"sep=;\r\na,b;c,d", "units.csv") == [Row(2, ("a,b", "c,d"))]


def test_cells_lose_their_wrapping():
    text = '="0539","=""0540""",\'0541,\u00a0A\u00a01 , "x, y" ,,z,,\n,,,\n'
    assert cells_of(text) == [("0539", "0540", "0541", "A 1", "x, y", "", "z")]


def test_a_row_has_the_line_on_which_it_starts():
    rows = read_rows(b'a,"two\nlines"\n\nb,c', "units.csv")
    assert rows == [Row(1, ("a", "two\nlines")), Row(4, ("b", "c"))]


@pytest.mark.parametrize("rest", ["c,d\n", 'c,"d"\ne,f\n'])
def test_a_stray_quote_does_not_swallow_rows(rest):
    with pytest.raises(PbmError, match=r"units\.csv, line 2: a quotation mark"):
        cells_of('id,name\na,"b\n' + rest)


@given(st.binary() | st.lists(st.sampled_from([*"a,;\t|\"'= \r\n", "sep="])).map("".join))
def test_nothing_gives_a_traceback(content):
    with suppress(PbmError):
        read_rows(content if isinstance(content, bytes) else content.encode(), "units.csv")


@pytest.mark.parametrize("text", ["game Köln\n", "duPont  x112  112  110½  111  +1\n", "a\u2013b"])
def test_a_short_windows_text_is_not_taken_for_another_script(text):
    assert decode(text.encode("cp1252"), "letter.txt") == text
