"""Prints `pbm status` of an office's folder."""

from dataclasses import fields
from datetime import UTC, datetime, tzinfo
from pathlib import Path

from pbm.cli.output import counted, say, say_json
from pbm.log.status import Status
from pbm.mail.overview import Overview, Snag, Standing, overview
from pbm.referee import postmarks


def say_office(home: Path, as_json: bool) -> None:
    office = overview(home, postmarks.now())
    if as_json:
        say_json([_to_json(game, office) for game in office.games])
        return
    for game in office.games:
        _say_game(game, office.zone)
    stuck = sum(bool(game.snags) for game in office.games)
    read = office.read_at and f" The mailbox was last read at {_at(office.read_at, office.zone)}."
    say(f"{counted(len(office.games), 'game')}, {stuck or 'none'} stuck.{read or ''}")
    _say_snags(office.snags, indent="")


def _say_game(game: Standing, zone: tzinfo) -> None:
    if status := game.status:
        stage = status.stage
        letters = counted(status.letters, "letter")
        say(f"{game.path.name} ({status.scenario}): {stage}, {letters} accepted")
        for side, letter, kind, since, deadline in game.owed:
            by = f"deadline {_at(deadline, zone)}" if deadline else "no clock runs"
            say(f"  {side} owes letter {letter} ({kind}) since {_at(since, zone)}; {by}")
        if game.moved_at and not game.owed:
            when = "" if status.finished else f" since {_at(game.moved_at, zone)}"
            say(f"  {status.waiting_for}{when}")
    else:
        say(game.path.name)
    _say_snags(game.snags, indent="  ")


def _say_snags(snags: list[Snag], indent: str) -> None:
    for snag in snags:
        say(f"{indent}STUCK: {' '.join(snag.text.split())}")


def _at(time: datetime, zone: tzinfo) -> str:
    return f"{time.astimezone(zone):%Y-%m-%d %H:%M %Z}"


def _to_json(game: Standing, office: Overview) -> dict[str, object]:
    """A game that cannot be read has the same keys as any other."""
    usual = game.status.to_json() if game.status else {key.name: None for key in fields(Status)}
    due = [
        {**letter, "since": _iso(owed.since), "deadline": _iso(owed.deadline)}
        for letter, owed in zip(usual["due"] or [], game.owed, strict=True)
    ]
    snags = [*game.snags, *(office.snags if game.is_mailed else [])]
    return {
        **usual,
        "due": due,
        "folder": game.path.name,
        "last_move": _iso(game.moved_at),
        "mailbox_read": _iso(office.read_at),
        "stuck": [snag._asdict() for snag in snags],
    }


def _iso(time: datetime | None) -> str | None:
    return time.astimezone(UTC).isoformat() if time else None
