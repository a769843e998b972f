"""A real-time neuroevolution sandbox. The names in `__all__` are the public API; all else may change."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ufo_evo.api import Mended, Result, evaluate, evolve, film, load_brain, mend, parallel_env
    from ufo_evo.errors import InputError
    from ufo_evo.scenarios.own.base import OwnWorld
    from ufo_evo.scenarios.own.pen import Pen
    from ufo_evo.sim.fleet import Ufo
    from ufo_evo.store.brain import Brain

__all__ = [
    "Brain",
    "InputError",
    "Mended",
    "OwnWorld",
    "Pen",
    "Result",
    "Ufo",
    "evaluate",
    "evolve",
    "film",
    "load_brain",
    "mend",
    "parallel_env",
]


def __getattr__(name: str) -> Any:
    """Import on first use, so that the command line loads only what its command needs."""
    if name not in __all__:
        raise AttributeError(f"module 'ufo_evo' has no attribute {name!r}")
    home = {"OwnWorld": "scenarios.own.base", "Pen": "scenarios.own.pen"}.get(name, "api")
    return getattr(import_module(f"ufo_evo.{home}"), name)


def __dir__() -> list[str]:
    return __all__
