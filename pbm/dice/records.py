"""A page saved as JSON, turned into the rows of a table."""

import json
import re

from pbm.dice.faults import PageError
from pbm.files.spreadsheet import Row

_START = re.compile(r'\s*(\[\s*[{\]]|\{\s*["}])')


def is_json(text: str) -> bool:
    return _START.match(text) is not None


def json_rows(text: str) -> list[Row]:
    """A header, then a row for each record. A row's `line` is its record's number."""
    try:
        records = _find_records(json.loads(text, parse_int=str, parse_float=str))
    except (json.JSONDecodeError, RecursionError) as error:
        raise PageError(f"the JSON is cut off or damaged ({error}); download it again") from None
    if not records:
        raise PageError("the JSON holds no list of stocks; download it again, or save it as CSV")
    keys = tuple(dict.fromkeys(key for record in records for key in record))
    return [Row(0, keys)] + [
        Row(number, tuple(_cell(record.get(key)) for key in keys))
        for number, record in enumerate(records, start=1)
    ]


def _find_records(value: object) -> list[dict[str, object]]:
    """The longest list of objects, however deep the vendor's envelope."""
    if isinstance(value, list) and all(isinstance(item, dict) for item in value):
        return value
    if isinstance(value, dict):
        return max(map(_find_records, value.values()), key=len, default=[])
    return []


def _cell(value: object) -> str:
    return "" if value is None else str(value).strip()
