"""The functions that the crowd's templates call. An export holds these, and all that they call."""
# ruff: noqa: F401

from ufo_evo.scenarios.crowd.library.resuming import restore_progress, save_progress
from ufo_evo.scenarios.crowd.library.walls import add_wall, clear_tiles, clear_walls, outline_tiles, set_floor
from ufo_evo.scenarios.crowd.library.world import (
    add_agent,
    advance,
    clear_agents,
    give_goal,
    give_target,
    give_wish,
    is_size,
)
