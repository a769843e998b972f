"""What each language's crowd.txt calls. A library has these, and all that they call."""

from ufo_evo.scenarios.crowd.library.resuming import restore_progress, save_progress
from ufo_evo.scenarios.crowd.library.tiles import clear_tiles, outline_tiles, set_floor
from ufo_evo.scenarios.crowd.library.walls import add_wall, clear_walls
from ufo_evo.scenarios.crowd.library.world import (
    add_agent,
    advance,
    clear_agents,
    give_goal,
    give_target,
    give_wish,
    is_size,
)

__all__ = [
    "add_agent",
    "add_wall",
    "advance",
    "clear_agents",
    "clear_tiles",
    "clear_walls",
    "give_goal",
    "give_target",
    "give_wish",
    "is_size",
    "outline_tiles",
    "restore_progress",
    "save_progress",
    "set_floor",
]
