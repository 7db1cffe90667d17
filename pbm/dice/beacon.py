"""Dice from drand's quicknet, a public beacon that signs a new round every three seconds."""

import json
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from itertools import count

from pbm.dice.stocks import StockRoll
from pbm.errors import PbmError
from pbm.files.text import decode

CHAIN = "52db9ba70e0cc0f6eaf7803dd07447a1f5477735fd3f661792ba94600c84e971"
RELAYS = (
    "https://api.drand.sh",
    "https://drand.cloudflare.com",
    "https://api2.drand.sh",
    "https://api3.drand.sh",
    "https://api.drand.secureweb3.com:6875",
)
_PUBLIC_KEY = (
    "83cf0f2896adee7eb8b5f01fcad3912212c437e0073e911fb90022d3e760183c8c4b450b6a0a6c3ac6a5776a2d106451"
    "0d1fec758c921cc22b0e17e63aaf4bcb5ed66304de9cf809bd274ca73bab4af5a6e9c76a4bc09e76eae8991ef5ece45a"
)
_DOMAIN = b"BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_"
_GENESIS, _PERIOD = datetime.fromtimestamp(1692803367, UTC), timedelta(seconds=3)
_LARGEST_REPLY = 10_000
_SIGNATURE = re.compile(r"[0-9a-fA-F]{96}")

DELAY_BY_MAIL, DELAY_BY_HAND = timedelta(minutes=1), timedelta(hours=1)
"""Between a receipt and its round: time for the receipt to reach the players."""

_FAIR_BELOW = 2**32 - 2**32 % 6
"""Figures from here up are passed over, so that each face has as many as any other."""


@dataclass(frozen=True)
class SignedRound:
    number: int
    signature: bytes

    @property
    def randomness(self) -> bytes:
        return sha256(self.signature).digest()


def time_of(number: int) -> datetime:
    return _GENESIS + (number - 1) * _PERIOD


def round_after(signed: datetime, delay: timedelta) -> int:
    """The first round that is at least so much later."""
    if signed + delay < _GENESIS:
        raise PbmError(
            f"the beacon began on {_GENESIS.date()}, after {signed.date()}; check the year"
        )
    return math.ceil((signed + delay - _GENESIS) / _PERIOD) + 1


def address_of(number: int, relay: str = RELAYS[0]) -> str:
    return f"{relay.rstrip('/')}/{CHAIN}/public/{number}"


def fetch_round(number: int, relay: str | None = None) -> bytes:
    """From the first of the public relays that gives it, unless one is named."""
    from pbm.dice.download import Limits, download

    limits, causes = Limits(size=_LARGEST_REPLY, seconds=10, attempts=3 if relay else 1), []
    for each in [relay] if relay else RELAYS:
        try:
            reply = download(address_of(number, each), what="it", limits=limits)
            if (found := read_round(reply, "the reply").number) == number:
                return reply
            causes.append(f"the reply holds round {found}")
        except PbmError as error:
            causes.append(str(error))
    raise PbmError(f"no relay gave beacon round {number}: {'; '.join(causes)}")


def looks_like_a_round(data: bytes) -> bool:
    return len(data) < _LARGEST_REPLY and b'"signature"' in data.replace(b"\0", b"")


def read_round(data: bytes, name: str) -> SignedRound:
    """A relay's reply. Its signature is checked here, so it does not matter who passed it on."""
    try:
        reply = json.loads(decode(data, name))
        number, signature = reply["round"], reply["signature"]
        is_round = type(number) is int and 0 < number < 2**63 and _SIGNATURE.fullmatch(signature)
    except (ValueError, LookupError, TypeError, RecursionError):
        is_round = False
    if not is_round:
        raise PbmError(
            f"{name} is not a round of drand's quicknet: it needs JSON with a `round` and a "
            "`signature` of 96 hexadecimal digits; get it with `pbm pages fetch`"
        )
    found = SignedRound(number, bytes.fromhex(signature))
    if not _is_signed(found):
        raise PbmError(
            f"{name}: the signature is not quicknet's for round {number}; fetch it again"
        )
    if str(reply.get("randomness", found.randomness.hex())).lower() != found.randomness.hex():
        raise PbmError(f"{name}: its `randomness` is not the hash of its signature; fetch it again")
    return found


def _is_signed(found: SignedRound) -> bool:
    from py_arkworks_bls12381 import GT, G1Point, G2Point

    try:
        signature = G1Point.from_compressed_bytes(found.signature)
    except ValueError:
        return False
    # Another spelling of the same point would give other dice.
    if signature.to_compressed_bytes() != found.signature:
        return False
    message = G1Point.hash_to_curve(sha256(found.number.to_bytes(8, "big")).digest(), _DOMAIN)
    key = G2Point.from_compressed_bytes(bytes.fromhex(_PUBLIC_KEY))
    return GT.pairing(signature, G2Point()) == GT.pairing(message, key)


def rolls_of(found: SignedRound) -> Iterator[StockRoll]:
    return rolls_from(found.randomness)


def rolls_from(randomness: bytes) -> Iterator[StockRoll]:
    """Without end. Each has a figure, as a stock has, and its die is that figure modulo 6."""
    for index in count(1):
        digest = sha256(randomness + index.to_bytes(4, "big")).digest()
        if (figure := int.from_bytes(digest[:4], "big")) < _FAIR_BELOW:
            yield StockRoll(f"#{index}", figure, figure, figure % 6 or 6)
