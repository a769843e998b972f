"""The functions that the crowd's templates call. An export holds these, and all that they call."""
# ruff: noqa: F401

from ufo_evo.scenarios.crowd.library.paths import trace_path
from ufo_evo.scenarios.crowd.library.resuming import restore_progress, save_progress
from ufo_evo.scenarios.crowd.library.stepping import advance
from ufo_evo.scenarios.crowd.library.walls import (
    add_wall,
    clear_tiles,
    clear_walls,
    is_size,
    outline_tiles,
    set_floor,
)
from ufo_evo.scenarios.crowd.library.world import add_agent, clear_agents, give_goal, give_target, give_wish
