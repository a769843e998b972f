"""What older format versions stored, brought up to date. No other module knows of them."""

import ast
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ufo_evo.runs.base import DEFAULT_SECONDS
from ufo_evo.runs.packing import State
from ufo_evo.scenarios import scenario_named
from ufo_evo.scenarios.crowd.agents import AGENT, Agents
from ufo_evo.scenarios.own.digest import digest_of, tree_text
from ufo_evo.scenarios.own.loading import NAMED, Source
from ufo_evo.settings import Layer, Settings, last_to_give

# No file written by hand is likely to give all of these. Every stored settings.toml does.
ALWAYS_STORED = {"scenario", "seed", "tick_rate", "recent_seconds", "bias", "grow_limit", "validation_rounds"}
PARTS = ("genomes", "pedigree", "fitness")  # of a list of individuals in a checkpoint
GYM_OF_VERSION_2 = {
    "shared_starts": False,
    "add_episode_every": 0,
    "shrink_observations": False,
    "bias_scale": 1.0,
}
RENAMED_IN_CROWD = {"course": "desired", "former_course": "former_desired"}


def upgrade_settings(values: Mapping[str, Any], version: int) -> dict[str, Any]:
    """The values of a settings file, a brain or a checkpoint."""
    values, scenario = dict(values), str(values.get("scenario"))
    if version < 2:  # Classic's defaults were the original's, and an unset wall_sight was null.
        values = {"preset": "original"} | {key: value for key, value in values.items() if value is not None}
    if version < 3 and scenario.startswith("own."):
        values = {"lives_per_brain": 1} | values
    if version < 3 and scenario.startswith("gym:"):
        values = GYM_OF_VERSION_2 | values
    return values


def upgrade_checkpoint(state: State) -> State:
    if "cma._mean" not in state:
        state = {"eras": np.empty(0), "eras.genomes": np.empty(0)} | state
    if "fleet.agents" in state and state["fleet.agents"].dtype != AGENT:
        state = state | {"fleet.agents": _upgrade_crowd(state["fleet.agents"])}
    version = state["format_version"]
    state = state | {key: upgrade_settings(state[key], version) for key in ("recipe", "settings")}
    if version < 3:
        _upgrade_digest(state)
        _add_what_version_2_lacked(state)
    if version >= 2:
        return state
    _add_what_the_first_release_lacked(state)
    # Version 1 had no families, so each individual founds one: its serial number is the family's.
    for key, table in state.items():
        if key == "fleet.pedigree":
            state[key] = np.vstack([table, table[:1]])
        elif key.endswith(".pedigree") and len(table):
            state[key] = np.hstack([table, table[:, :1]])
    return state


def _upgrade_digest(state: State) -> None:
    """The digest of an own world was that of `ast.dump`, in the form of whichever Python wrote it."""
    scenario = NAMED.get(state["settings"].get("scenario"))
    file = scenario and getattr(scenario.settings_class.default("scenario"), "origin", None)
    if not scenario or not isinstance(file, Source):
        return
    tree = ast.parse(file.text)
    for node in ast.walk(tree):
        if isinstance(node, ast.ClassDef | ast.FunctionDef) and "type_params" not in node._fields:
            vars(node).update(_fields=(*node._fields, "type_params"), type_params=[])
    omissions: list[tuple[object, ...]] = [(None,), (None, [])]
    of_3_12, of_3_13 = (tree_text(tree, one).replace(", is_lazy=0", "") for one in omissions)
    of_3_11 = of_3_12.replace(", type_params=[]", "")
    if state["edition"] in map(digest_of, (of_3_11, of_3_12, of_3_13, ast.dump(tree))):
        state["edition"] = scenario.code_digest


def _add_what_version_2_lacked(state: State) -> None:
    """Only CMA-ES kept a tested champion. The others take theirs from champion.json."""
    for prefix in [key.removesuffix("history") for key in state if key.rpartition("/")[2] == "history"]:
        added = {"bred": len(state[f"{prefix}history"]), "episodes": np.empty(0), "starts_differ": False}
        state |= {prefix + key: value for key, value in added.items()}
        for part in PARTS:
            state[f"{prefix}champion.{part}"] = state.get(f"best.{part}", np.empty(0))
            state[f"{prefix}replaced.{part}"] = np.empty(0)


def _upgrade_crowd(stored: Agents) -> Agents:
    """A field that was not stored starts at 0."""
    agents, names = np.zeros(len(stored), AGENT), set(stored.dtype.names or ())
    for name in names:
        agents[RENAMED_IN_CROWD.get(name, name)] = stored[name]
    if "detour" not in names:  # `turned_back` was the distance from the goal at which it turned, or 0
        agents["detour"] = np.where(agents["turned_back"], stored["left"] - stored["turned_back"], 0)
    return agents


def _add_what_the_first_release_lacked(state: State) -> None:
    if "cma._mean" in state:
        state.setdefault("average", state["cma._mean"])
    elif "stand_in.genomes" not in state:
        counted = state["fleet.past_tally"].sum(axis=1)
        state["flights"] = np.array([np.zeros_like(counted), counted])
        # It left the champion to the pool, unless an earlier one was better.
        former, pool = (
            max(state[f"{name}.fitness"], default=-np.inf) for name in ("former_champion", "pool")
        )
        for part in PARTS:
            state[f"stand_in.{part}"] = np.empty(0)
            if pool > former:
                state[f"former_champion.{part}"] = state[f"pool.{part}"][:1]


def with_stored_limit(s: Settings, layers: Sequence[Layer]) -> Settings:
    """The first release applied its default limit beside a given one. Its files lack stall_seconds."""
    is_cma = s.optimizer == "cma"
    default, given = ("generations", "seconds") if is_cma else ("seconds", "generations")
    stored = last_to_give(given, layers)[1].keys()
    if getattr(s, default) is None and stored >= ALWAYS_STORED and "stall_seconds" not in stored:
        return s.replace(
            **{default: scenario_named(s.scenario).cma_generations if is_cma else DEFAULT_SECONDS}
        )
    return s
