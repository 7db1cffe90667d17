"""Gets the page or round that a game is waiting for, from the source that its players agreed."""

from pathlib import Path

from pbm.dice import beacon, vendors
from pbm.dice.download import download
from pbm.dice.draws import Draw, called
from pbm.errors import PbmError
from pbm.files.saving import save_bytes
from pbm.referee import pages
from pbm.referee.office import Office


def fetch_due(office: Office, base_url: str | None = None) -> Path:
    """Save it in the game's pages/, where adjudicating finds it. A file there is never replaced."""
    referee = office.referee
    if (draw := referee.status.draw_due) is None:
        raise PbmError(f"no page is due: {referee.status.waiting_for}")
    if files := pages.page_files(office.folder.pages).get(draw):
        return files[0]
    source = referee.log.founding.source
    if early := source.why_early(draw, referee.clock()):
        raise PbmError(f"{called(draw)} cannot be had yet: {early}")
    content = _download(office, draw, base_url)
    # A reply that could never be taken must not be saved, where it would block the next.
    sheet = source.read(content, f"the reply for {called(draw)}", draw)
    if used := referee.log.day_of_page(sheet.figures):
        raise PbmError(f"the vendor still gives the figures of {used}; fetch again later")
    path = office.folder.pages / pages.file_name(draw, content)
    save_bytes(path, content)
    return path


def _download(office: Office, draw: Draw, base_url: str | None) -> bytes:
    if isinstance(draw, int):
        return download(beacon.address_of(draw, base_url or beacon.RELAY), what=called(draw))
    agreed = office.referee.log.founding.method.vendor
    if (vendor := vendors.vendor_named(agreed)) is None:
        raise PbmError(
            f"this game's pages come from {agreed}, which pbm cannot fetch; "
            f"save the page by hand as {office.folder.pages / pages.file_name(draw)}"
        )
    return vendors.fetch_page(vendor, draw, office.referee.clock(), base_url=base_url)
