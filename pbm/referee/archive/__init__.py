"""One ZIP file that holds a game. docs/archivist/formats.md gives the format."""

MANIFEST = "manifest.json"
FORMAT = "pbm-archive"
ANSWERED = "messages/answered.json"


def entry_file(number: int) -> str:
    return f"log/{number:06}.json"
