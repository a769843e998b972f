"""The player's best score in each world."""

import json
from hashlib import sha256
from typing import Literal

from pydantic import BaseModel, ValidationError

from ufo_evo.errors import InputError
from ufo_evo.reading import read_text
from ufo_evo.scenarios.mapped import MapSettings
from ufo_evo.settings import STRICT, Settings
from ufo_evo.store.files import LOGS, write_text

RECORDS = LOGS / "records.json"


class _File(BaseModel):
    model_config = STRICT
    format_version: Literal[1]
    best: dict[str, float]


def best_score(settings: Settings) -> float | None:
    return _read().get(_world_of(settings))


def keep_score(settings: Settings, score: float) -> None:
    best, world = _read(), _world_of(settings)
    best[world] = max(best.get(world, score), score)
    write_text(RECORDS, json.dumps({"format_version": 1, "best": best}, indent=2) + "\n")


def _world_of(settings: Settings) -> str:
    """Returns a record's key. A map is known by its cells, since its name stays when it is drawn on."""
    if isinstance(settings, MapSettings):
        return f"{settings.scenario} on map {sha256(settings.map.encode()).hexdigest()[:8]}"
    return settings.scenario


def _read() -> dict[str, float]:
    try:
        return _File.model_validate_json(read_text(RECORDS, max_megabytes=1)).best if RECORDS.exists() else {}
    except ValidationError as error:
        key = ".".join(map(str, error.errors()[0]["loc"])) or "its JSON"
        raise InputError(
            f"{RECORDS}: {key} is not valid, so no best is kept; mend the file, or delete it"
        ) from None
