"""One private file that holds a game, or a mail office, for the day when its folder is damaged."""

from pbm.backup.making import Backup, back_up
from pbm.backup.restoring import Restored, restore

__all__ = ["Backup", "Restored", "back_up", "restore"]
