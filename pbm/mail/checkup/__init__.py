"""`pbm mail --check`: tries all that a run depends on, and changes no game."""

from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path

from pbm.mail.checkup.dice_sources import check_dice_sources
from pbm.mail.checkup.finding import Finding
from pbm.mail.checkup.precautions import check_precautions
from pbm.mail.checkup.round_trip import RoundTrip
from pbm.mail.settings import read_settings


def check_office(
    home: Path, seconds: int, clock: Callable[[], datetime], sleep: Callable[[float], object]
) -> Iterator[Finding]:
    """`seconds` is the longest wait for the test message."""
    settings = read_settings(home)
    yield from check_precautions(settings)
    yield from RoundTrip(settings, seconds, clock, sleep).check()
    yield from check_dice_sources(settings, clock())
