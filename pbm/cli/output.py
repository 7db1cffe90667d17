"""Prints. A letter's text may hold control codes, which must not reach a terminal."""

import json
import re

import click

_CONTROL_CODE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def _harmless(text: str) -> str:
    return _CONTROL_CODE.sub(lambda code: f"\\x{ord(code[0]):02x}", text)


def say(text: str = "") -> None:
    click.echo(_harmless(text.removesuffix("\n")))


def say_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2))


def complain(message: str) -> None:
    click.echo(f"pbm: {_harmless(message)}", err=True)


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
