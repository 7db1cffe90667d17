"""A page: one market day's listing, read from whatever file a person saved."""

import re
from dataclasses import dataclass
from datetime import date
from typing import Literal

from pbm.dice.columns import Columns, find_table, refuse_unit_in_notes
from pbm.dice.faults import PageError
from pbm.dice.listings import Listing, cell_at, read_listings, refuse_stocks_in_titles
from pbm.dice.records import is_json, json_rows
from pbm.dice.stated_days import stated_day
from pbm.errors import PbmError
from pbm.files.spreadsheet import Row, split_rows
from pbm.files.text import decode

__all__ = ["LARGEST_PAGE", "Listing", "Method", "Page", "read_page"]

LARGEST_PAGE = 20_000_000
"""In bytes: some forty times a whole listing."""

_MARKUP = re.compile(r"\s*<(!doctype|!--|\?xml|html|head|body|meta|table|div|script)", re.I)
_INVENTED = re.compile(r"\binvented\b", re.IGNORECASE)

# A download for all exchanges has the same layout as the NYSE's, and gives other rolls.
_NASDAQ_GIANTS = frozenset({"AAPL", "AMZN", "MSFT", "NVDA"})
_WHOLE_MARKET_ROWS = 1000


@dataclass(frozen=True, slots=True)
class Method:
    """What the players agree before the game, since each of these changes the rolls."""

    vendor: str = "any whole NYSE listing"
    order: Literal["symbol", "name"] = "symbol"
    rounding: Literal["down", "nearest"] = "down"

    def hundreds(self, volume: int) -> int:
        return (volume + (50 if self.rounding == "nearest" else 0)) // 100


@dataclass(frozen=True, slots=True)
class Page:
    """The stocks that have a volume, by symbol. `day` is the date that the file itself states."""

    listings: tuple[Listing, ...]
    invented: bool
    day: date | None = None


def read_page(data: bytes, name: str) -> Page:
    """The page in a CSV or JSON file. `name` is for messages."""
    text = decode(data, name)
    if _MARKUP.match(text):
        raise PbmError(
            f"{name} is a web page (HTML or XML), not a table; "
            "use the site's download link, and save the listing as CSV"
        )
    in_json = is_json(text)
    try:
        return _page_of(json_rows(text) if in_json else split_rows(text, name))
    except PageError as fault:
        place = f", {'record' if in_json else 'line'} {fault.line}" if fault.line else ""
        raise PbmError(f"{name}{place}: {fault}") from None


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
    listings = _one_for_each_symbol(found)
    _refuse_other_exchanges(listings)
    return Page(
        listings=tuple(listings[symbol] for symbol in sorted(listings)),
        invented=any(_INVENTED.search(cell) for row in titles for cell in row.cells),
        day=None if columns.day is None else stated_day(_dates(found, columns)),
    )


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


def _refuse_other_exchanges(listings: dict[str, Listing]) -> None:
    if len(listings) > _WHOLE_MARKET_ROWS and listings.keys() >= _NASDAQ_GIANTS:
        raise PageError(
            f"its {len(listings):,} stocks include {', '.join(sorted(_NASDAQ_GIANTS))}, which are "
            "not on the NYSE; download it again with the exchange set to NYSE"
        )
