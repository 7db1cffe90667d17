"""Made-up market pages, for examples and simulations."""

from datetime import date
from hashlib import sha256
from string import ascii_uppercase

_PLACES = ("Atlantis", "Brigadoon", "Camelot", "Erewhon", "Lilliput", "Ruritania", "Utopia")
_TRADES = ("Airships", "Alchemy", "Dragon Feed", "Moon Cheese", "Sky Hooks", "Time Machines")

# Volumes in shares. The fair range holds 900 values of hundreds: 150 for each face.
_FAIR = range(10_000, 100_000)
_QUIET = range(100, 9_900)
_BUSY = range(100_000, 5_000_000)
_RANGES = (_FAIR, _FAIR, _FAIR, _FAIR, _QUIET, _BUSY)


def invent_page(day: date, seed: int, rows: int = 60) -> bytes:
    """A CSV page that depends on its arguments alone, and says that it is invented."""
    lines = [f"Invented page for {day} (seed {seed}): this is no market data", "symbol,name,volume"]
    lines += (f"{_symbol(row)},{_name(row)},{_volume(day, seed, row)}" for row in range(rows))
    return "".join(f"{line}\n" for line in lines).encode("ascii")


def _symbol(row: int) -> str:
    """ZZAAA, ZZAAB and so on."""
    letters = ""
    while row or len(letters) < 3:
        row, letter = divmod(row, len(ascii_uppercase))
        letters = ascii_uppercase[letter] + letters
    return f"ZZ{letters}"


def _name(row: int) -> str:
    return f"{_PLACES[row % len(_PLACES)]} {_TRADES[row % len(_TRADES)]} {row + 1}"


def _volume(day: date, seed: int, row: int) -> int:
    # A hash, because `random` may change its methods from one Python to the next.
    number = int.from_bytes(sha256(f"{day} {seed} {row}".encode()).digest(), "big")
    number, kind = divmod(number, len(_RANGES))
    volumes = _RANGES[kind]
    return volumes[number % len(volumes)]
