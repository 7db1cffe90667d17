"""The game's Ed25519 key, which signs a receipt for each entry."""

import os
from base64 import b64decode, b64encode
from pathlib import Path
from secrets import token_bytes

from pbm.errors import PbmError

_OWNER_ONLY = 0o600


class Signer:
    def __init__(self, seed: bytes | None = None) -> None:
        from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

        self._key = Ed25519PrivateKey.from_private_bytes(seed or token_bytes(32))
        self.public = self._key.public_key().public_bytes_raw().hex()

    def sign(self, message: bytes) -> str:
        return b64encode(self._key.sign(message)).decode()

    def save(self, path: Path) -> None:
        """The file is never, even for a moment, readable by anyone else."""
        unfinished = path.with_name(f".{path.name}.new")
        unfinished.unlink(missing_ok=True)
        flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL
        with os.fdopen(os.open(unfinished, flags, _OWNER_ONLY), "w") as file:
            file.write(f"{self._key.private_bytes_raw().hex()}\n")
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(path)

    @classmethod
    def load(cls, path: Path) -> "Signer":
        if path.stat().st_mode & 0o077:  # as a copy of the folder may have left it
            path.chmod(_OWNER_ONLY)
        try:
            if len(seed := bytes.fromhex(path.read_text(encoding="ascii"))) != 32:
                raise ValueError
        except ValueError:
            raise PbmError(
                f"{path} is damaged; restore it from a backup, or delete it to go on with a new "
                "key, which every player is then told of"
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
