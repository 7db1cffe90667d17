"""The game's Ed25519 key, which signs a receipt for each entry."""

import hmac
from base64 import b64decode, b64encode
from pathlib import Path
from secrets import token_bytes

from pbm.errors import PbmError
from pbm.files.saving import OWNER_ONLY, save_bytes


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
