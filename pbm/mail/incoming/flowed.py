"""Rejoins format=flowed text (RFC 3676), which the email package leaves in pieces."""

_SIGNATURE_RULE = "-- "
_NARROWEST = 60


def unflow(text: str, *, delete_space: bool) -> str:
    """A break that may follow a typed blank is kept, with the blank, for `letters` to judge."""
    paragraphs: list[tuple[int, list[str]]] = []
    flowing = False
    for raw in text.split("\n"):
        unquoted = raw.lstrip(">")
        depth, line = len(raw) - len(unquoted), unquoted.removeprefix(" ")
        pieces = paragraphs[-1][1] if flowing and depth == paragraphs[-1][0] else []
        if pieces and line != _SIGNATURE_RULE and (delete_space or _is_full(pieces[-1], line)):
            pieces[-1:] = [pieces[-1][:-1] if delete_space else pieces[-1], line]
        else:
            paragraphs.append((depth, [line]))
        flowing = line.endswith(" ") and line != _SIGNATURE_RULE
    return "\n".join(">" * depth + " " * bool(depth) + "".join(each) for depth, each in paragraphs)


def _is_full(above: str, line: str) -> bool:
    """Some programs leave a typed blank at a line's end. It shows where the next word had room."""
    return len(above.encode(errors="replace")) + len(line.partition(" ")[0]) >= _NARROWEST
