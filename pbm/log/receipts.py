"""Receipts: a signed statement of one entry, which a player keeps to hold the referee to it.

What is signed is the statement without any white space, so that no mail program can break it.
"""

import hmac
import html
import json
import re
from base64 import b64decode, b64encode
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from secrets import token_bytes

from pbm.errors import PbmError
from pbm.files.atomic import OWNER_ONLY, save_bytes
from pbm.log.chain import Rows


class Signer:
    def __init__(self, seed: bytes | None = None) -> None:
        from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

        self._key = Ed25519PrivateKey.from_private_bytes(seed or token_bytes(32))
        self.public = self._key.public_key().public_bytes_raw().hex()

    def sign(self, message: bytes) -> str:
        return b64encode(self._key.sign(message)).decode()

    def salt(self, label: str) -> str:
        """As good as random to anyone without the key, and the same each time to its holder."""
        return hmac.digest(self._key.private_bytes_raw(), label.encode(), "sha256")[:16].hex()

    def save(self, path: Path) -> None:
        save_bytes(path, f"{self._key.private_bytes_raw().hex()}\n".encode(), private=True)

    @classmethod
    def load(cls, path: Path) -> "Signer":
        if path.stat().st_mode & 0o077:  # as a copy of the folder may have left it
            path.chmod(OWNER_ONLY)
        try:
            if len(seed := bytes.fromhex(path.read_text(encoding="ascii"))) != 32:
                raise ValueError
        except ValueError:
            raise PbmError(
                f"{path} is damaged; `pbm restore` mends it from a backup, or delete it to go on "
                "with a new key, which every player is then told of"
            ) from None
        return cls(seed)


def is_signed(message: bytes, signature: str, public: str) -> bool:
    from cryptography.exceptions import InvalidSignature
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

    try:
        raw = b64decode(signature, validate=True)
        Ed25519PublicKey.from_public_bytes(bytes.fromhex(public)).verify(raw, message)
    except (InvalidSignature, TypeError, ValueError):
        return False
    return b64encode(raw).decode() == signature


BEGIN, END = "-----BEGIN PBM RECEIPT-----", "-----END PBM RECEIPT-----"

_QUOTATION = re.compile(r"(?m)^[>\s]+")
_BLOCK = re.compile("-----BEGINPBMRECEIPT-----(.{1,4000}?)-----ENDPBMRECEIPT-----")
_FIELDS = re.compile(
    r"(?P<statement>for:(?P<game>.*)entry:(?P<entry>[0-9]{1,9})is:.*"
    r"head:(?P<head>[0-9a-f]{64})signer:(?P<signer>[0-9a-f]{64}))signature:(?P<signature>.*)"
)
_SUBJECTS = (
    (r"^letter(\d+)from", r"letter \1 from "),
    ("^pageof", "the page of "),
    ("^round", "round "),
    ("^thereferee'sact,", "the referee's act, "),
)


def squeezed(text: str) -> str:
    return "".join(text.split())


@dataclass(frozen=True)
class Receipt:
    game: str
    entry: int
    head: str
    signer: str
    statement: str
    signature: str

    @property
    def is_genuine(self) -> bool:
        """Whether the key that it names has signed it. Whose key that is, the log must say."""
        return is_signed(message(self.statement), self.signature, self.signer)

    @property
    def subject(self) -> str:
        """What the entry is, with the spaces put back."""
        words = self._line("is", "signed")
        for squeezed_form, spaced in _SUBJECTS:
            words = re.sub(squeezed_form, spaced, words)
        return words

    @property
    def letter(self) -> int | None:
        return int(self.subject.split()[1]) if self.subject.startswith("letter") else None

    @property
    def next_dice(self) -> str:
        return self._line("next-dice", "head")

    def time(self, name: str) -> datetime:
        """`signed`, or a letter's `postmark` or `accepted`."""
        return datetime.fromisoformat(self._line(name, "postmark|accepted|secret|page|next-dice"))

    def _line(self, name: str, following: str) -> str:
        start = len(f"for:{squeezed(self.game)}")  # a name could look like any line
        found = re.findall(f"{name}:(.*?)(?:{following}):", squeezed(self.statement)[start:])
        return str(found[0])

    def text(self) -> str:
        signature = f"signature: {self.signature[:44]}\n  {self.signature[44:]}"
        return "\n".join((BEGIN, self.statement, signature, END))


def message(statement: str) -> bytes:
    return f"pbm-receipt-1:{squeezed(statement)}".encode()


def label(rows: Rows) -> str:
    """What an entry is: 'letter 7 from north'."""
    for row in rows.get("letters", ()):
        return f"letter {row['number']} from {row['side']}"
    for row in rows.get("pages", ()):
        return f"{'round' if str(row['day']).isdecimal() else 'page of'} {row['day']}"
    for row in rows.get("acts", ()):
        return f"the referee's act, {row['kind']}"
    return "the creation" if rows.get("game") else ""


def receipt_for(rows: Rows, game: str, signer: str) -> Receipt:
    (head,) = rows["entries"]
    fields = {"for": game, "entry": head["entry"], "is": label(rows), "signed": head["time"]}
    for letter in rows.get("letters", ()):
        fields |= {"postmark": letter["postmark"], "accepted": letter["accepted"]}
        fields["secret"] = json.loads(head["commitments"])[letter["side"]]
    for page in rows.get("pages", ()):
        fields["page"] = page["sha256"]
    fields |= {"next-dice": head["dice_day"], "head": head["hash"], "signer": signer}
    statement = "\n".join(f"{name}: {value}" for name, value in fields.items())
    return Receipt(
        game, head["entry"], head["hash"], signer, statement, head.get("signature") or ""
    )


def receipts_in(text: str) -> list[Receipt | None]:
    """Those in a receipt's file, or in a report as text or HTML. None stands for a garbled one."""
    plain = html.unescape(text) if "</pre>" in text else text
    return [_read(block) for block in _BLOCK.findall(squeezed(_QUOTATION.sub("", plain)))]


def _read(block: str) -> Receipt | None:
    if not (found := _FIELDS.fullmatch(block)):
        return None
    names = ("head", "signer", "statement", "signature")
    return Receipt(found["game"], int(found["entry"]), *(found[name] for name in names))
