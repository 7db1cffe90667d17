"""A classic game as the engine sees it."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from pbm.engine.events import Json
from pbm.engine.game import Chance, Game, Revision
from pbm.engine.orders import Order, Standing, StandingAuto
from pbm.engine.position import Position
from pbm.engine.steps import Orders, Phase, Step
from pbm.engine.world import Column, Flaw, World
from pbm.games.classic.model import orders
from pbm.games.classic.model.board import OFF_MAP, Board, Setting
from pbm.games.classic.model.settings import Settings
from pbm.games.classic.rules import proposals, sequence
from pbm.games.classic.views import reports
from pbm.wargame.odds import ratio

if TYPE_CHECKING:
    from pbm.engine.offers import Offers


class Classic(Game[Board]):
    revisions = (Revision(1, "0.2.0", "The rules as first released."),)
    shortlists_from = 1
    orders = orders.ORDERS
    waivers = ("advance", "extra", "replacements")
    steps = sequence.STEPS

    start = staticmethod(sequence.start)
    describe = staticmethod(reports.roster)
    traces = staticmethod(reports.traces)
    summary = staticmethod(reports.summary)
    leaders = staticmethod(reports.leaders)
    scores = staticmethod(reports.scores)
    rule = staticmethod(proposals.rule)

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._setting = Setting.of(world)

    @classmethod
    def flaws(cls, world: World) -> Iterable[Flaw]:
        from pbm.games.classic.model import flaws

        return flaws.of(world)

    @classmethod
    def settings_schema(cls) -> Json:
        return Settings.model_json_schema()

    def play(self, position: Position) -> Board:
        return Board(position, self._setting)

    def boxes(self) -> Sequence[str]:
        return [OFF_MAP] * bool(self._setting.rules.victory.exits)

    def suggested_standing(self, board: Board, side: str) -> Sequence[Standing]:
        return [StandingAuto()]

    def offers(self, board: Board, side: str, phase: Phase[Board]) -> "Offers":
        from pbm.games.classic.views import pad  # like the bot, it is not needed to judge a letter

        return pad.offers(board, side, phase)

    def in_use(self, side: str | None, kinds: Iterable[type[Order]]) -> list[type[Order]]:
        rules, counters = self._setting.rules, self._setting.counters.values()
        needs: dict[type[Order], object] = {
            orders.Replace: rules.replacements,
            orders.Displace: rules.retreat.when_full == "displace",
            orders.PlaceUnits: any(len(each.places) > 1 and not each.turn for each in counters),
        }
        return [kind for kind in kinds if needs.get(kind, True)]

    def waivers_in_use(self, side: str) -> Sequence[str]:
        phases = [phase.do for phase in self._setting.rules.phases[side]]
        return [what for what in self.waivers if what in ("advance", *phases)]

    def column(self, attack: Fraction, defense: Fraction) -> Column:
        return self._setting.table.column(ratio(attack, defense))

    def broken_invariants(self, board: Board, done: Step[Board]) -> Iterable[str]:
        from pbm.games.classic.bot import player

        return player.broken_invariants(board)

    def random_orders(self, board: Board, side: str, phase: Phase[Board], chance: Chance) -> Orders:
        from pbm.games.classic.bot import player

        return player.propose(board, side, phase, chance)

    def computer_orders(
        self, board: Board, side: str, phase: Phase[Board], chance: Chance
    ) -> Orders:
        from pbm.games.classic.bot import computer

        return computer.propose(board, side, phase, chance)
