"""Users' text may hold control codes, which a terminal would obey."""

import re

_CONTROL_CODE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f"
    r"\u202a-\u202e\u2066-\u2069]"  # these turn the rest of a line round
    r"(?<!\r(?=\n))"
)


def harmless(text: str) -> str:
    """With each such code spelt out, as in Python. Tabs and line ends stay."""
    return _CONTROL_CODE.sub(lambda code: code[0].encode("unicode_escape").decode(), text)
