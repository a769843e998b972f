"""What older format versions stored, brought up to date. No other module knows of them."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ufo_evo.runs.base import State


def upgrade_settings(values: Mapping[str, Any], version: int) -> dict[str, Any]:
    """The values of a settings file, a brain or a checkpoint."""
    if version >= 2:
        return dict(values)
    # In version 1, classic's defaults were the original's, and an unset wall_sight was null.
    return {"preset": "original"} | {key: value for key, value in values.items() if value is not None}


def upgrade_checkpoint(state: State) -> State:
    if (version := state["format_version"]) >= 2:
        return state
    state = state | {key: upgrade_settings(state[key], version) for key in ("recipe", "settings")}
    # Version 1 had no families, so each individual founds one: its serial number is the family's.
    for key, table in state.items():
        if key == "fleet.pedigree":
            state[key] = np.vstack([table, table[:1]])
        elif key.endswith(".pedigree") and len(table):
            state[key] = np.hstack([table, table[:, :1]])
    return state
