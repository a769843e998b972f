"""The scenarios by name, and settings for whichever one is asked for."""

from reprlib import repr as short_repr
from typing import Any

from ufo_evo.errors import InputError
from ufo_evo.scenarios.base import Scenario
from ufo_evo.scenarios.classic import Classic
from ufo_evo.scenarios.seek import Seek
from ufo_evo.scenarios.traffic import Traffic
from ufo_evo.settings import Layer, Settings

SCENARIOS: dict[str, type[Scenario]] = {"classic": Classic, "seek": Seek, "traffic": Traffic}


def scenario_named(name: Any, source: str) -> type[Scenario]:
    if not isinstance(name, str) or name not in SCENARIOS:
        raise InputError(f"{source}: scenario cannot be {short_repr(name)}; use one of {', '.join(SCENARIOS)}")
    return SCENARIOS[name]


def scenario_in(*layers: Layer) -> type[Scenario]:
    """The scenario that the last layer to name one asks for."""
    named = [(values["scenario"], source) for source, values in layers if "scenario" in values]
    return scenario_named(*named[-1]) if named else SCENARIOS[Settings.default("scenario")]


def make_settings(*layers: Layer) -> Settings:
    """Validated settings from `layers`, later ones winning."""
    settings = later = scenario_in(*layers).Settings.from_layers(*layers)
    if settings.changes:
        source = next(source for source, values in reversed(layers) if "changes" in values)
        later = settings.replace(changes=[])
        for change in settings.changes:
            later = later.replace(f"{source}: changes", **{change.key: change.value})
    return settings
