"""Rejoins format=flowed text (RFC 3676), which the email package leaves in pieces."""

from pbm.mail.incoming.vocabulary import is_order

_SIGNATURE_RULE = "-- "
_NARROWEST = 60


def unflow(text: str, *, delete_space: bool) -> str:
    paragraphs: list[tuple[int, list[str]]] = []
    flowing = False
    for raw in text.split("\n"):
        unquoted = raw.lstrip(">")
        depth, line = len(raw) - len(unquoted), unquoted.removeprefix(" ")
        if flowing and depth == paragraphs[-1][0] and _continues(paragraphs[-1][1][-1], line):
            pieces = paragraphs[-1][1]
            pieces[-1:] = [pieces[-1][:-1] if delete_space else pieces[-1], line]
        else:
            paragraphs.append((depth, [line]))
        flowing = line.endswith(" ") and line != _SIGNATURE_RULE
    return "\n".join(">" * depth + " " * bool(depth) + "".join(each) for depth, each in paragraphs)


def _continues(above: str, line: str) -> bool:
    """Some programs leave a typed blank at a line's end. It shows where the next word had room."""
    had_room = len(above.encode()) + len(line.partition(" ")[0]) < _NARROWEST
    return line != _SIGNATURE_RULE and not (had_room and is_order(line))
