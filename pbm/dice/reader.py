"""Reads a page from whatever file a person saved.

Its patterns are slow to compile, so callers import it only when they have a page to read.
"""

import json
import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from itertools import islice

from pbm import limits
from pbm.dice.calendar import NEW_YORK
from pbm.dice.columns import Columns, find_table, has_header, refuse_unit_in_notes
from pbm.dice.listings import cell_at, read_listings, refuse_stocks_in_titles
from pbm.dice.pages import Listing, Page, PageError, Price, read_price
from pbm.dice.stated_days import day_in_titles, stated_day
from pbm.dice.typed import typed_rows
from pbm.errors import PbmError
from pbm.files.spreadsheet import Row, split_rows, too_large
from pbm.files.structured import check_json_nesting
from pbm.files.text import decode

_CELL_BOUNDARY = re.compile(r"[,;|\t\[{]| +")

_MARKUP = re.compile(r"\s*<(!doctype|!--|\?xml|html|head|body|meta|table|div|script)", re.I)
_CUT_SHORT = re.compile(r"[A-Z]{3}[-.][A-Z]?")
_INVENTED = re.compile(r"\binvented\b", re.IGNORECASE)


def read_page(data: bytes, name: str) -> Page:
    """The page in a CSV, JSON or typed file. `name` is for messages."""
    if len(data) > limits.PAGE_BYTES:
        raise too_large(name, limits.PAGE_BYTES, "bytes")
    text = decode(data, name)
    if _MARKUP.match(text):
        raise PbmError(
            f"{name} is a web page (HTML or XML), not a table; "
            "use the site's download link, and save the listing as CSV"
        )
    in_json = is_json(text)
    _check_size(text, name, in_json=in_json)
    try:
        return _page_of(json_rows(text) if in_json else _table_rows(text, name))
    except PageError as fault:
        place = f", {'record' if in_json else 'line'} {fault.line}" if fault.line else ""
        raise PbmError(f"{name}{place}: {fault}") from None


def _check_size(text: str, name: str, *, in_json: bool) -> None:
    """A typed page's cells are its words."""
    if text.count("{" if in_json else "\n") > limits.TABLE_LINES:
        raise too_large(name, limits.TABLE_LINES, "records" if in_json else "lines")
    could_have_more = sum(map(text.count, ",;|\t[{ ")) > limits.TABLE_CELLS
    if could_have_more and any(islice(_CELL_BOUNDARY.finditer(text), limits.TABLE_CELLS, None)):
        raise too_large(name, limits.TABLE_CELLS, "cells")
    if in_json:
        check_json_nesting(text, name)


def _table_rows(text: str, name: str) -> list[Row]:
    rows = split_rows(text, name)
    return rows if has_header(rows) else typed_rows(text) or rows


def _page_of(rows: list[Row]) -> Page:
    if not rows:
        raise PageError("the page is empty; download it again")
    titles, columns, body = find_table(rows)
    refuse_stocks_in_titles(titles, columns)
    refuse_unit_in_notes(columns, titles)
    found = read_listings(body, columns)
    if not found:
        raise PageError("the page is empty: no stock has a volume; download it after the close")
    _refuse_history(found, columns)
    found = _numbered_apart(found) if columns.layout == "eoddata" else found
    listings = _one_for_each_symbol(found)
    return Page(
        listings=tuple(listings[symbol] for symbol in sorted(listings)),
        invented=any(_INVENTED.search(cell) for row in titles for cell in row.cells),
        day=stated_day(_dates(found, columns))
        or day_in_titles([" ".join(row.cells) for row in titles]),
        prices=_prices(found, columns),
        layout=columns.layout,
    )


def _prices(found: list[tuple[Row, Listing]], columns: Columns) -> tuple[Price, ...]:
    if columns.last is None:
        return ()
    prices = (
        read_price(listing.symbol, cell_at(row, columns.last), cell_at(row, columns.change))
        for row, listing in found
    )
    return tuple(price for price in prices if price)


def _dates(found: list[tuple[Row, Listing]], columns: Columns) -> dict[str, int]:
    """Each date and the first line that has it. An untraded stock may show an older day."""
    line_of_cell: dict[str, int] = {}
    for row, listing in found:
        if listing.volume:
            line_of_cell.setdefault(cell_at(row, columns.day), row.line)
    return line_of_cell


def _refuse_history(found: list[tuple[Row, Listing]], columns: Columns) -> None:
    symbol = found[0][1].symbol
    if all(listing.symbol == symbol for _, listing in found) and len(_dates(found, columns)) > 1:
        raise PageError(
            f"every row is for {symbol}, so this looks like one stock's history; "
            "download the whole NYSE listing for one day"
        )


def _numbered_apart(found: list[tuple[Row, Listing]]) -> list[tuple[Row, Listing]]:
    """EODData cuts a preferred share's issuer to three letters, so two can have one symbol."""
    volumes = defaultdict[str, set[int]](set)
    for _, listing in found:
        if _CUT_SHORT.fullmatch(listing.symbol):
            volumes[listing.symbol].add(listing.volume)

    def apart(listing: Listing) -> Listing:
        smaller = sum(volume < listing.volume for volume in volumes.get(listing.symbol, ()))
        return replace(listing, symbol=f"{listing.symbol}#{smaller + 1}") if smaller else listing

    return [(row, apart(listing)) for row, listing in found]


def _one_for_each_symbol(found: list[tuple[Row, Listing]]) -> dict[str, Listing]:
    listings: dict[str, Listing] = {}
    for row, listing in found:
        earlier = listings.setdefault(listing.symbol, listing)
        if earlier.volume != listing.volume:
            raise PageError(
                f"{listing.symbol} is listed twice, with the volumes {earlier.volume} and "
                f"{listing.volume}; save one day's listing, with each stock once",
                row.line,
            )
        if listing.name > earlier.name:  # So that the order of the rows decides nothing.
            listings[listing.symbol] = listing
    return listings


Record = dict[str, object]

_START = re.compile(r'\s*(\[\s*[{\]]|\{\s*["}])')


def is_json(text: str) -> bool:
    return _START.match(text) is not None


def json_rows(text: str) -> list[Row]:
    """Any date as a title, a header, then a row for each record, whose number is its `line`."""
    try:
        records, as_of = _find_records(json.loads(text, parse_int=str, parse_float=_plain_number))
    except json.JSONDecodeError as error:
        raise PageError(f"the JSON is cut off or damaged ({error}); download it again") from None
    records = [_from_massive(each) if each.keys() >= {"T", "v"} else each for each in records]
    keys = tuple(dict.fromkeys(key for record in records for key in record))
    if not 0 < len(keys) <= limits.TABLE_COLUMNS:
        raise PageError("the JSON holds no list of stocks; download it again, or save it as CSV")
    if len(keys) * len(records) > limits.TABLE_CELLS:  # each record gets a cell for every key
        raise PageError(f"the JSON has more than {limits.TABLE_CELLS:,} cells; save it as CSV")
    return [Row(0, (as_of,)), Row(0, tuple(map(_cell, keys)))] + [
        Row(number, tuple(_cell(record.get(key)) for key in keys))
        for number, record in enumerate(records, start=1)
    ]


def _plain_number(number: str) -> str:
    """Without an exponent, and with too many decimals for 52.947 to be taken for 52,947."""
    return f"{float(number):.6f}"


def _find_records(value: object, as_of: str = "") -> tuple[list[Record], str]:
    """The longest list of objects, however deep the vendor's envelope, and the envelope's date."""
    if isinstance(value, list) and all(isinstance(item, dict) for item in value):
        return value, as_of
    if not isinstance(value, dict):
        return [], as_of
    as_of = _cell(value.get("asOf") or value.get("asof")) or as_of
    found = (_find_records(inner, as_of) for inner in value.values())
    return max(found, key=lambda each: len(each[0]), default=([], as_of))


def _from_massive(record: Record) -> Record:
    """Massive's keys are single letters, and its time is in milliseconds."""
    day = None
    with suppress(ValueError, OverflowError, OSError):
        day = datetime.fromtimestamp(int(str(record.get("t"))) / 1000, NEW_YORK).date()
    return {"symbol": record["T"], "volume": record["v"], "close": record.get("c"), "date": day}


def _cell(value: object) -> str:
    text = "" if value is None else str(value)
    text = text[: limits.ROW_CHARACTERS]
    if not text.isprintable():  # JSON can spell what no text file may hold.
        text = "".join(letter if letter.isprintable() else " " for letter in text)
    return text.strip()
