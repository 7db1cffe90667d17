"""Words an error for the referee."""

import os

from pbm.errors import PbmError


def worded(error: Exception) -> str:
    if isinstance(error, PbmError | OSError):
        return str(error)
    if os.environ.get("PBM_DEBUG") == "mail":
        raise error
    return f"this is a fault in pbm ({type(error).__name__}: {error}); PBM_DEBUG=mail shows where"
