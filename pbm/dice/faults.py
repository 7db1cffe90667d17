"""The error that the parts of the page reader share."""

from pbm.errors import PbmError


class PageError(PbmError):
    """A fault of a page, or of one of its lines. `read_page` adds the file's name."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.line = line
