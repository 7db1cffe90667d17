"""Keeps compiled templates between runs, since compiling them takes longer than using them.

They go in a temporary folder that only the user can write. In a game's folder, which may come from
a stranger, they would be a way round the sandbox.
"""

from contextlib import suppress
from functools import cache
from pickle import PickleError
from types import CodeType

import jinja2
from jinja2.bccache import Bucket, BytecodeCache, FileSystemBytecodeCache

from pbm import __version__


class _Optional(FileSystemBytecodeCache):
    """A full disk or a spoilt file only costs time."""

    def __init__(self) -> None:
        super().__init__(pattern=f"pbm-{__version__}-{jinja2.__version__}-%s.cache")
        self._loaded: dict[tuple[str, str], CodeType | None] = {}
        """For a run that serves many games."""

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.code = self._loaded.get(key := (bucket.key, bucket.checksum))
        if bucket.code is None:
            with suppress(OSError, EOFError, PickleError):
                super().load_bytecode(bucket)
            self._loaded[key] = bucket.code

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


@cache
def compiled_templates() -> BytecodeCache | None:
    try:
        return _Optional()
    except (OSError, RuntimeError):  # Jinja found no folder that is safe
        return None
