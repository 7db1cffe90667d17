"""A battle that has been rolled, as the steps that carry out its result remember it."""

from pydantic import BaseModel, ConfigDict

from pbm.engine.position import Unit
from pbm.games.classic.model.board import Board
from pbm.games.classic.model.orders import Attack


class Fight(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    side: str
    order: Attack
    result: str
    attackers: dict[str, str]
    """With the hex of each. Those that only bombard suffer no result, and are left out."""
    defenders: dict[str, str]

    def places_of(self, side: str) -> dict[str, str]:
        return self.attackers if side == self.side else self.defenders

    def standing(self, board: Board, side: str) -> list[Unit]:
        """A side's units that are still where they fought."""
        places = sorted(self.places_of(side).items())
        return [unit for name, hex_ in places if (unit := board.unit(name)).place == hex_]
