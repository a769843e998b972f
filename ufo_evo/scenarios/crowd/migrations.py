"""Older checkpoints have other fields for a crowd's agents."""

import numpy as np

from ufo_evo.evolution.pool import State
from ufo_evo.scenario import Scenario
from ufo_evo.scenarios.crowd.agents import AGENT

RENAMED = {"course": "desired", "former_course": "former_desired", "seat": "slot"}


def upgrade_checkpoint(state: State, scenario: type[Scenario]) -> None:
    """Converts the stored agents to the present fields. A field that was not stored starts at 0."""
    if (stored := state.get("fleet.agents")) is None:
        return
    agents = state["fleet.agents"] = np.zeros(len(stored), AGENT)
    renamed = {old: new for old, new in RENAMED.items() if new not in stored.dtype.names}
    for name in stored.dtype.names:
        agents[renamed.get(name, name)] = stored[name]
    if "detour" not in stored.dtype.names:  # `turned_back` was the distance from the goal where it turned.
        agents["detour"] = np.where(agents["turned_back"], stored["left"] - stored["turned_back"], 0)
