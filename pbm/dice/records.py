"""A page saved as JSON, turned into the rows of a table."""

import json
import re
from contextlib import suppress
from datetime import datetime

from pbm import limits
from pbm.dice.calendar import NEW_YORK
from pbm.dice.faults import PageError
from pbm.files.spreadsheet import Row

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
