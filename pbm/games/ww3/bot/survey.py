"""What a simulated player makes of the map before he writes, and his letter in the making."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from pbm.engine.game import Chance
from pbm.engine.grid.paths import spread
from pbm.engine.order_steps import OrderStep
from pbm.games.ww3.model.board import Board, HexSet
from pbm.games.ww3.model.counters import AMPH, LAND, TROOPS
from pbm.games.ww3.model.scenario import WEST
from pbm.games.ww3.rules import surprise, transport, zones
from pbm.wargame.bot.draft import Draft as AnyDraft

FAR = 99
FRONT, REAR = 3, 8
"""In hexes from the enemy: up to the first is the front, and beyond the second is the rear."""
_STRAIT = 4
"""A port that is so near to one of the enemy's must expect a landing."""
_SHORT_CROSSING = 14
_FAR_GARRISON = 5
_THEATRE, _HOST = 10, 10
"""Further than so many hexes from home, a land power needs so many more points than it meets."""


class Survey:
    """Of the position as it was when the survey was made."""

    def __init__(self, board: Board, side: str) -> None:
        self._board, self._side, self._foes = board.scratch(), side, board.foes(side)
        industry = sorted(board.ground.industry)
        self.own_industry = [hex_ for hex_ in industry if board.holds(side, hex_)]
        theirs = [hex_ for hex_ in industry if board.holder(hex_) in self._foes]
        self.ignored = frozenset() if side == WEST else self._out_of_reach(theirs)
        self.enemy_industry = [hex_ for hex_ in theirs if hex_ not in self.ignored]
        self.has_surprise = surprise.attack_multiple(board, side) > 1
        self.is_surprised = any(surprise.attack_multiple(board, foe) > 1 for foe in self._foes)

    def _out_of_reach(self, industry: Sequence[str]) -> HexSet:
        """25.1.2: the far countries, such as Japan, that he has too few troops at hand to take."""
        ground = self._board.ground
        countries = (ground.within(name) for name in {ground.country[hex_] for hex_ in industry})
        return frozenset[str]().union(*filter(self._is_out_of_reach, countries))

    def _is_out_of_reach(self, country: HexSet) -> bool:
        board, distance = self._board, self._board.map.distance
        works, home = country & board.ground.industry, board.home(self._side)
        if any(distance(home, h) <= _THEATRE or board.holds(self._side, h) for h in works):
            return False
        troops = board.on_map(self._side, LAND)
        at_hand = sum(any(distance(u.place, h) <= _STRAIT for h in works) for u in troops)
        garrison = sum(u.place in country for foe in self._foes for u in board.on_map(foe, *TROOPS))
        return at_hand < garrison + _HOST

    def overland(self, starts: Iterable[str]) -> dict[str, int]:
        exits, closed = self._board.ground.exits, self._board.neutral_land() | self.ignored
        return spread(sorted(set(starts) - self.ignored), exits.__getitem__, avoid=closed)

    @cached_property
    def _to_industry(self) -> dict[str, int]:
        return self.overland(self.enemy_industry)

    @cached_property
    def _to_troops(self) -> dict[str, int]:
        return self.overland(self._board.troop_hexes(*self._foes))

    @cached_property
    def _to_armies(self) -> dict[str, int]:
        return self.overland(u.place for foe in self._foes for u in self._board.on_map(foe, LAND))

    @cached_property
    def _to_staging(self) -> dict[str, int]:
        return self.overland([self.staging] if self.staging else [])

    @cached_property
    def _to_docks(self) -> dict[str, int]:
        return self.overland(self.docks)

    def away(self, hex_: str) -> int:
        """By land, from the enemy's industry. His mobile troops draw less, and the rest least."""
        return min(
            self._to_industry.get(hex_, FAR),
            self._to_armies.get(hex_, FAR) + 2,
            self._to_troops.get(hex_, FAR) + 6,
        )

    def pull(self, hex_: str) -> int:
        """Troops go where this is least: to a front, or else toward a crossing of the sea."""
        if hex_ in self._to_staging:
            return min(self.away(hex_), REAR + self._to_staging[hex_])
        return min(self.away(hex_), 3 * REAR + self._to_docks.get(hex_, FAR))

    def is_safe(self, hex_: str) -> bool:
        return self._to_troops.get(hex_, FAR) > FRONT

    def odds(self, hex_: str) -> int:
        """His mobile points within two hexes by land, less the enemy's."""
        near = spread([hex_], self._board.ground.exits.__getitem__, 2)
        ours = sum(len(self._board.at(there, self._side, LAND)) for there in near)
        return ours - sum(len(self._board.enemies_at(there, self._side, LAND)) for there in near)

    @cached_property
    def staging(self) -> str | None:
        """The port in which an invasion gathers: across the water from the enemy's industry."""
        board = self._board
        ports = board.ports(self._side) - zones.enemy_zones(board, self._side)
        if not self.enemy_industry:
            return None
        return min(sorted(ports.difference(self._to_industry)), key=self._remoteness, default=None)

    def _remoteness(self, port: str) -> float:
        distance = self._board.map.distance
        crossing = min(distance(port, hex_) for hex_ in self.enemy_industry)
        from_home = distance(port, self._board.home(self._side))
        return crossing + from_home / 5 - 4 * (port in self.own_industry)

    @cached_property
    def docks(self) -> list[str]:
        """The ports from which troops are shipped to the staging port."""
        near = self._board.ground.by_sea(self.staging, _SHORT_CROSSING) if self.staging else ()
        return sorted(self._board.ports(self._side).intersection(near))

    @cached_property
    def beaches(self) -> list[str]:
        """Near the enemy's industry, and not held too strongly to be overrun."""
        board = self._board
        near = (h for h in sorted(board.ground.coast) if self._to_industry.get(h, FAR) <= FRONT)
        return [hex_ for hex_ in near if len(board.others_at(hex_, self._side, *TROOPS)) <= 1]

    def beaches_from(self, port: str) -> list[str]:
        """The best first."""
        ground = self._board.ground
        far = ground.by_sea(port, transport.ASSAULT_RANGE)

        def drawback(hex_: str) -> float:
            return self.away(hex_) - (hex_ in ground.ports) + (far[hex_] - self.odds(hex_)) / 4

        return sorted((hex_ for hex_ in self.beaches if far.get(hex_)), key=drawback)

    @cached_property
    def posts(self) -> dict[str, int]:
        """The garrison that each hex wants. Captured industry works only with one (19.1.1)."""
        board, ports = self._board, self._board.ports(self._side)
        posts = {hex_: 1 for hex_ in self.own_industry if board.owner(hex_) != self._side}
        posts |= dict.fromkeys(filter(self._faces_a_far_country, sorted(ports)), _FAR_GARRISON)
        if not self.has_surprise:
            exposed = filter(self._is_exposed, sorted(ports))
            posts |= {port: 2 if port in self.own_industry else 1 for port in exposed}
        return posts

    def _faces_a_far_country(self, port: str) -> bool:
        """25.1.2: a garrison there discourages an offensive."""
        board = self._board
        theirs = self.ignored & board.ground.industry
        is_at_home = board.ground.country[port] == board.ground.country[board.home(self._side)]
        return is_at_home and any(board.map.distance(port, hex_) <= _STRAIT for hex_ in theirs)

    def _is_exposed(self, port: str) -> bool:
        board, distance = self._board, self._board.map.distance
        if self.is_safe(port) and not any(board.on_map(foe, AMPH) for foe in self._foes):
            return False
        theirs = (other for foe in self._foes for other in board.ports(foe))
        is_vital = any(distance(port, hex_) <= 1 for hex_ in self.own_industry)
        return is_vital and any(distance(port, other) <= _STRAIT for other in theirs)

    def lack(self, board: Board, hex_: str) -> int:
        """How many points a hex's garrison is short of, on `board`. Below 0, it has some spare."""
        return self.posts.get(hex_, 0) - len(board.at(hex_, self._side, *TROOPS))

    def short_posts(self, board: Board) -> list[str]:
        """Industry first."""
        short = (hex_ for hex_ in self.posts if self.lack(board, hex_) > 0)
        return sorted(short, key=lambda hex_: hex_ not in self.own_industry)


class Draft(AnyDraft[Board]):
    def __init__(
        self, board: Board, side: str, chance: Chance, survey: Survey | None = None
    ) -> None:
        super().__init__(board, side, chance)
        self.survey = survey or Survey(board, side)

    def attempt(self, *steps: OrderStep[Board]) -> bool:
        """Keep the first step's order, if all of them can be done."""
        if not (trial := self.after(*steps)) or not self.is_sound(trial):
            return False
        self.keep(steps[0].source, trial)
        return True

    def is_sound(self, trial: Board) -> bool:
        return True
