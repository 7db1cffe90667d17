"""A letter as the rules see it, and what they have to say about one."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, ParamSpec

from pbm.engine.orders import Order, Pass, Standing, lines_of

_Of = ParamSpec("_Of")


@dataclass
class Section:
    """The orders for one phase."""

    kind: str | None
    """None for orders under no `phase` line, which belong to whatever is due."""
    line: int = 0
    orders: list[Order] = field(default_factory=list)

    def lines(self) -> list[str]:
        heading = [f"phase {self.kind}"] if self.kind else []
        return [*heading, *lines_of(self.orders or [Pass()])]


@dataclass
class Letter:
    game: str
    side: str
    number: int | None
    """None for standing orders that are filed on their own."""
    sections: list[Section]
    standing: list[Standing] = field(default_factory=list)
    dice: str | None = None
    """The dice day that the writer names."""
    envelope_lines: dict[str, int] = field(default_factory=dict)

    def lines(self) -> list[str]:
        """The letter in its one clean spelling."""
        return [
            f"game {self.game}",
            f"side {self.side}",
            *([f"letter {self.number}"] if self.number is not None else []),
            *([f"dice {self.dice}"] if self.dice else []),
            *lines_of(self.standing),
            *(line for section in self.sections for line in section.lines()),
            "end",
        ]


@dataclass(frozen=True)
class Remark:
    """A fault returns the letter (23.32); the others do not. An alert is shown first."""

    level: Literal["fault", "alert", "warning", "note"]
    line: int
    message: str
    rule: str = ""
    way_out: str = ""

    @property
    def reason(self) -> str:
        return f"{self.message} ({self.rule})" if self.rule else self.message

    @property
    def finding(self) -> str:
        """Without the way out, for a letter that can no longer be changed."""
        return f"line {self.line}: {self.reason}" if self.line else self.reason

    def __str__(self) -> str:
        return f"{self.finding}; {self.way_out}" if self.way_out else self.finding


class IllegalOrderError(Exception):
    """Raised by a rule: what is wrong, the case that says so, and what would be legal."""

    def __init__(self, rule: str, message: str, way_out: str = "") -> None:
        super().__init__(message)
        self.rule, self.message, self.way_out = rule, message, way_out

    def as_fault(self, line: int) -> Remark:
        return Remark("fault", line, self.message, self.rule, self.way_out)


def allows(check: Callable[_Of, object], /, *args: _Of.args, **kwargs: _Of.kwargs) -> bool:
    """A rule's check, asked as a question."""
    try:
        check(*args, **kwargs)
    except IllegalOrderError:
        return False
    return True
