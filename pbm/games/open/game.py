"""The open game as the engine sees it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction

from pbm import limits
from pbm.engine import due
from pbm.engine.dealer import DEALER, Cut
from pbm.engine.game import Chance, Revision
from pbm.engine.interventions import Ruling
from pbm.engine.letter import Remark
from pbm.engine.offers import Offers
from pbm.engine.open_game import SEALED, Attachment, NumberedLine, OpenGame
from pbm.engine.orders import Order
from pbm.engine.position import Position
from pbm.engine.steps import NotBefore, Orders
from pbm.engine.world import Column, Flaw, World
from pbm.errors import WrongCallError
from pbm.games.open import cards, counters, dice, orders, seals, turns
from pbm.games.open.reading import PLOTTED, Reader
from pbm.games.open.table import COUNTERS, Table

_TAKEN = (
    *(DEALER, "referee", "public", "all", "everyone", "and"),
    *(orders.NOBODY, orders.EACH, counters.NEUTRAL),
)
"""Words that no side can be called."""


class Open(OpenGame[Table]):
    revisions = (Revision(1, "0.2.0", "The open game as first released."),)
    orders = orders.ORDERS
    steps = (
        *(turns.BetweenLetters, NotBefore, Cut, dice.Rolling, dice.Drawing),
        *(cards.Shuffling, cards.Dealing),
    )
    has_secret_draws = True

    take = staticmethod(turns.take)
    resign = staticmethod(turns.resign)
    describe = staticmethod(counters.roster)
    traces = staticmethod(counters.traces)

    @classmethod
    def flaws(cls, world: World) -> Iterator[Flaw]:
        if not 2 <= len(set(world.sides)) == len(world.sides) <= limits.SIDES:
            yield Flaw(
                f"an open game has 2 to {limits.SIDES} sides, each named once", key=("sides",)
            )
        for side in set(world.sides).intersection(_TAKEN):
            yield Flaw(f"a side cannot be called {side}; choose another name", key=("sides",))
        for row in counters.rows_of(world):
            if len(row.name.replace(",", " ").split()) != 1 or set(row.name) & set("[]{}"):
                yield Flaw(f"'{row.name}' is not one word; rename it", row=(COUNTERS, row.name))
        for chart in (chart for chart in world.charts if chart.name != COUNTERS):
            if not (chart.rows and chart.columns):
                yield Flaw(f"the table {chart.name} is empty", key=("charts", chart.name))
            for row in (row for row in chart.rows if not dice.totals_of(row)):
                message = f"'{row.name}' is no total of dice; write one such as 7, 3 to 5, or 12+"
                yield Flaw(message, row=(chart.name, row.name))

    def play(self, position: Position) -> Table:
        return Table(position, self.world)

    def start(self, table: Table) -> None:
        counters.set_up(table)
        table.then(turns.BetweenLetters())

    def boxes(self) -> Sequence[str]:
        return [counters.OFF_MAP]

    def in_use(self, side: str | None, kinds: Iterable[type[Order]]) -> list[type[Order]]:
        unused = (Attachment, *(() if counters.rows_of(self.world) else orders.WITH_COUNTERS))
        return [kind for kind in kinds if kind not in unused]

    def read(
        self, view: Position, side: str, lines: Sequence[NumberedLine]
    ) -> tuple[list[Order], list[Remark]]:
        table = self.play(view)
        has_cards = table.decks or any(text[:5].lower() == "deck " for text, _ in lines)
        unused = () if has_cards else (orders.PlayCard, orders.Shuffle)
        kinds = [kind for kind in self.in_use(None, orders.ORDERS) if kind not in unused]
        names = [*table.seals(side), *table.decks, *(card for _, card in table.hand(side))]
        given, faults = Reader(self.world.sides, kinds, [*names, *view.units]).read(lines)
        sealed = self.load_orders(due.held(table, side, SEALED) or [])
        return given, [*faults, *turns.giving_away(sealed, given)]

    def is_order(self, line: str) -> bool:
        return Reader(self.world.sides, orders.ORDERS).is_order(line, PLOTTED)

    def rule(self, table: Table, ruling: Ruling) -> None:
        counters.put(table, "", table.unit(ruling.unit), ruling.place or counters.ELIMINATED)

    def summary(self, table: Table) -> Mapping[str, object]:
        sides = self.world.sides
        found = {
            "seals": {side: texts for side in sides if (texts := seals.texts_of(table, side))},
            "decks": table.decks,
            "hands": {side: hand for side in sides if (hand := table.hand(side))},
            "sealed": list(table.sealed_letters),
            "results": table.track("results", {}),
            "gone": table.track("gone", []),
        }
        return found if any(found.values()) else {}

    def offers_at_any_time(self, table: Table) -> Offers:
        return counters.offers(table)

    def column(self, attack: Fraction, defense: Fraction) -> Column:
        raise WrongCallError("an open game has no odds; `roll ... on TABLE` looks up a result")

    def random_orders(self, table: Table, side: str, phase: object, chance: Chance) -> Orders:
        raise WrongCallError("an open game has no rules by which pbm could write a letter")
