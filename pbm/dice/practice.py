"""Practice dice. The referee's own program makes them at once, and so they prove nothing."""

import json
import re
from secrets import token_hex

from pbm.errors import PbmError

_STORED = re.compile(rb'\{"practice": (\d{1,12}), "seed": "([0-9a-f]{64})"\}\n')


def invent_round(number: int) -> bytes:
    """It is stored as a page is, so that the audit can work each roll out again."""
    return f"{json.dumps({'practice': number, 'seed': token_hex(32)})}\n".encode()


def seed_of(data: bytes, name: str, number: int) -> bytes:
    if not (found := _STORED.fullmatch(data)) or int(found[1]) != number:
        raise PbmError(f"{name} is not round {number} of this game's practice dice")
    return bytes.fromhex(found[2].decode())
