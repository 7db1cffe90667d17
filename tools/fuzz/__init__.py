"""Fuzzes the readers of users' files, for the tests and atheris. See docs/developer/limits.md."""

from importlib import import_module

from tools.fuzz.target import Target

READERS = ("letters", "messages", "pages", "charts", "maps", "archives")


def target_named(reader: str, *, thorough: bool = False) -> Target:
    """A `thorough` one has more seeds, which take too long to make in every test run."""
    target: Target = import_module(f"tools.fuzz.{reader}").target(thorough)
    return target
