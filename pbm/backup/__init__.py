"""One private file that holds a game, or a mail office, for the day when its folder is damaged."""

from pbm.backup.restorer import Restored, restore
from pbm.backup.writer import Backup, back_up

__all__ = ["Backup", "Restored", "back_up", "restore"]
