"""The map as a PNG."""

import struct
from xml.etree import ElementTree

import pytest

from pbm.reports.map import draw_map
from pbm.reports.map.png import to_png
from pbm.worlds.catalogue import load_world


def picture(content):
    return to_png(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 90 40"'
        f' font-family="Arial,Helvetica,sans-serif">{content}</svg>'
    )


def size_of(data):
    assert data.startswith(b"\x89PNG")
    return struct.unpack(">II", data[16:24])


def empty_map(scenario):
    world = load_world(scenario)
    return draw_map(world.map, [], world.sides)


def test_every_letter_shows_with_its_accent():
    # A font that lacked two of them would draw the same box for both.
    texts = ["", "o", "ö", "ő", "ŏ", "Ł", "ş", "ț", "Ж"]
    assert len({picture(f'<text y="30">{text}</text>') for text in texts}) == len(texts)


def test_bold_is_bold():
    assert picture('<text y="30">a</text>') != picture('<text y="30" font-weight="bold">a</text>')


def test_no_file_is_read(tmp_path):
    red = tmp_path / "red.png"
    red.write_bytes(picture('<rect width="90" height="40" fill="red"/>'))
    assert picture(f'<image width="90" height="40" href="{red}"/>') == picture("")


@pytest.mark.parametrize("scenario", ["moscow/korea", "moscow/nato"])
def test_a_whole_sheet_fits_in_a_mail_and_can_be_read(scenario):
    svg = empty_map(scenario)
    data = to_png(svg)
    assert len(data) <= 3_000_000
    assert size_of(data)[0] >= 0.6 * int(ElementTree.fromstring(svg).get("viewBox").split()[2])
