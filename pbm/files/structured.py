"""Bounds the nesting of JSON and TOML, which their parsers leave to the depth of Python's stack."""

import re
from typing import Any

from pbm import limits
from pbm.errors import PbmError

# The closing quote is optional, so that an unclosed string is passed over only once.
_NOT_A_BRACKET = r'(?s)(?:"[^"\\]*+(?:\\.[^"\\]*+)*+"?|[^][{}"]++)++'
_KEY = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
_LONG_DOTTED_KEY = rf"(?:\.[ \t]*+{_KEY}[ \t]*+){{{limits.NESTING}}}"


class NestingError(PbmError):
    def __init__(self, name: str) -> None:
        super().__init__(
            f"{name} is nested more than {limits.NESTING} levels deep; "
            "check that it is the right file"
        )


def check_json_nesting(text: str, name: str) -> None:
    """The text need not be valid."""
    if text.count("[") + text.count("{") <= limits.NESTING:
        return
    brackets = re.sub(_NOT_A_BRACKET, "", text).replace("{", "[").replace("}", "]")
    unclosed = brackets.count("[") - brackets.count("]")
    brackets += "]" * unclosed
    for _ in range(limits.NESTING):  # each pass takes away the innermost level
        brackets = brackets.replace("[]", "")
    if "[]" in brackets:
        raise NestingError(name)


def parse_toml(text: str, name: str) -> dict[str, Any]:
    """Raises TOMLDecodeError, or PbmError for TOML that is valid but beyond the limits."""
    import tomllib

    if re.search(_LONG_DOTTED_KEY, text):  # the parser's memory goes by the square of its length
        raise NestingError(name)
    try:
        table = tomllib.loads(text)
    except RecursionError:
        raise NestingError(name) from None
    except tomllib.TOMLDecodeError:
        raise
    except ValueError:
        raise PbmError(f"{name} holds a number with thousands of digits; correct it") from None
    level: list[Any] = [table]
    for _ in range(limits.NESTING):
        inner = (each.values() if isinstance(each, dict) else each for each in level)
        level = [value for values in inner for value in values if isinstance(value, dict | list)]
    if level:
        raise NestingError(name)
    return table
