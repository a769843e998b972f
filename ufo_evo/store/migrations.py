"""What older format versions stored, brought up to date. A scenario may add to this in its migrations.py."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ufo_evo.evolution.pool import State
from ufo_evo.history import COLUMNS
from ufo_evo.registry import LOADED, part_of, scenario_named
from ufo_evo.runs.base import DEFAULT_SECONDS
from ufo_evo.scenario import Scenario
from ufo_evo.settings import Layer, Settings, last_to_give

# No file written by hand is likely to give all of these. Every stored settings.toml does.
ALWAYS_STORED = {"scenario", "seed", "tick_rate", "recent_seconds", "bias", "grow_limit", "validation_rounds"}
PARTS = ("genomes", "pedigree", "fitness")  # of a list of individuals in a checkpoint


def upgrade_settings(values: Mapping[str, Any], version: int) -> dict[str, Any]:
    """The values of a settings file, a brain or a checkpoint."""
    values, scenario = dict(values), str(values.get("scenario"))
    if version < 2:  # The defaults were the original's, and an unset wall_sight was null.
        values = {"preset": "original"} | {key: value for key, value in values.items() if value is not None}
    if version < 3 and scenario in LOADED and (own := part_of(LOADED[scenario], "migrations")):
        values = own.DEFAULTS_OF_VERSION_2 | values
    return values


def upgrade_checkpoint(state: State, scenario: type[Scenario]) -> State:
    if "cma._mean" not in state:
        state = {"eras": np.empty(0), "eras.genomes": np.empty(0)} | state
    if own := getattr(part_of(scenario, "migrations"), "upgrade_checkpoint", None):
        own(state, scenario)
    version = state["format_version"]
    state = state | {key: upgrade_settings(state[key], version) for key in ("recipe", "settings")}
    if version < 3:
        _add_what_version_2_lacked(state)
    if version < 2:
        _add_what_the_first_release_lacked(state)
        _add_families(state)
    for prefix in [key.removesuffix("pool.fitness") for key in state if key.endswith("pool.fitness")]:
        if f"{prefix}milestones" not in state:
            state |= {prefix + key: value for key, value in _first_story(state, prefix).items()}
    return state


def _add_families(state: State) -> None:
    """Version 1 had no families, so each individual founds one: its serial number is the family's."""
    for key, table in state.items():
        if key == "fleet.pedigree":
            state[key] = np.vstack([table, table[:1]])
        elif key.endswith(".pedigree") and len(table):
            state[key] = np.hstack([table, table[:, :1]])


def _first_story(state: State, prefix: str) -> State:
    """The family tree begins now, with the pool and the living. The score so far is the history's."""
    now, members, history = state["ticks"], len(state[f"{prefix}pool.fitness"]), state[f"{prefix}history"]
    columns = [COLUMNS.index("simulated_seconds"), len(COLUMNS)]
    return {f"lineage.{part}": state[f"{prefix}pool.{part}"] for part in PARTS} | {
        "lineage.numbers": np.tile([now, 0, 0, now, 0], (members, 1)),
        "lineage.words": [["lived before this tree began", ""]] * members,
        "lineage.born": now,
        "lineage.began": now,
        "lineage.limit": 0,
        "timeline.scores": history[:: len(history) // 200 + 1, columns],
        "timeline.control": np.empty(0),
        "timeline.census": np.empty((0, 3), np.int64),
        "timeline.ticks": [now + 1, 0],
        "milestones": [[], {}, {}],
    }


def _add_what_version_2_lacked(state: State) -> None:
    """Only CMA-ES kept a tested champion. The others take theirs from champion.json."""
    for prefix in [key.removesuffix("history") for key in state if key.rpartition("/")[2] == "history"]:
        added = {"bred": len(state[f"{prefix}history"]), "episodes": np.empty(0), "starts_differ": False}
        state |= {prefix + key: value for key, value in added.items()}
        for part in PARTS:
            state[f"{prefix}champion.{part}"] = state.get(f"best.{part}", np.empty(0))
            state[f"{prefix}replaced.{part}"] = np.empty(0)


def _add_what_the_first_release_lacked(state: State) -> None:
    if "cma._mean" in state:
        state.setdefault("average", state["cma._mean"])
    elif "stand_in.genomes" not in state:
        counted = state["fleet.past_tally"].sum(axis=1)
        state["flights"] = np.array([np.zeros_like(counted), counted])
        # It left the champion to the pool, unless an earlier one was better.
        former = max(state["former_champion.fitness"], default=-np.inf)
        pool = max(state["pool.fitness"], default=-np.inf)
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
        limit = scenario_named(s.scenario).cma_generations if is_cma else DEFAULT_SECONDS
        return s.replace(**{default: limit})
    return s
