"""Words an error for the referee."""

import os
import sqlite3

from pbm.errors import PbmError
from pbm.log.database import trouble_with


def worded(error: Exception) -> str:
    if isinstance(error, PbmError | OSError):
        return str(error)
    if isinstance(error, sqlite3.Error):
        return str(trouble_with("its database", error))
    if os.environ.get("PBM_DEBUG") == "mail":
        raise error
    return f"this is a fault in pbm ({type(error).__name__}: {error}); PBM_DEBUG=mail shows where"
