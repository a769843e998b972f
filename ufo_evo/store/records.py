"""The player's best score in each world."""

import json
from hashlib import sha256
from typing import Literal

from pydantic import BaseModel, ValidationError

from ufo_evo.errors import InputError
from ufo_evo.reading import read_text
from ufo_evo.registry import SCENARIOS
from ufo_evo.settings import STRICT, Settings
from ufo_evo.store.files import LOGS, write_text

RECORDS = LOGS / "records.json"


class _File(BaseModel):
    model_config = STRICT
    format_version: Literal[1]
    best: dict[str, float]


def game_key(settings: Settings, contest: str) -> str:
    """A game with other physics, cells or parameters has records of its own. A map is known by its cells."""
    physics = {*settings.keys_with("flight"), *settings.keys_with("parameter"), "cell"}
    values = settings.model_dump(include=physics - {*settings.keys_with("style")})
    if settings.scenario in SCENARIOS:  # It may gain parameters, and its records must keep their keys.
        usual = {key: settings.default(key) for key in settings.keys_with("parameter")}
        values = dict(values.items() - usual.items())
    world = settings.scenario + (f" on map {_digest(settings.grid)}" if settings.grid else "")
    return f"{world}, rules {_digest(json.dumps(values, sort_keys=True))} {contest}".strip()


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:8]


def read_bests() -> dict[str, float]:
    try:
        return _File.model_validate_json(read_text(RECORDS, max_megabytes=1)).best if RECORDS.exists() else {}
    except ValidationError as error:
        key = ".".join(map(str, error.errors()[0]["loc"])) or "its JSON"
        raise InputError(
            f"{RECORDS}: {key} is not valid, so no best is kept; mend the file, or delete it"
        ) from None


def keep_best(key: str, score: float, higher_is_better: bool = True) -> bool:
    """Stores `score` if it is the best yet, and returns whether it is."""
    bests = read_bests()
    if key in bests and (score <= bests[key] if higher_is_better else score >= bests[key]):
        return False
    write_text(RECORDS, json.dumps({"format_version": 1, "best": bests | {key: score}}, indent=2) + "\n")
    return True
