"""A real-time neuroevolution sandbox. The names in `__all__` are the public API; all else may change."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ufo_evo.api import Mended, Result, evaluate, evolve, film, load_brain, mend, parallel_env
    from ufo_evo.errors import InputError
    from ufo_evo.scenarios.own.base import OwnWorld
    from ufo_evo.scenarios.own.declarations import Instinct, Parameter, Tool
    from ufo_evo.scenarios.own.instincts import Sight
    from ufo_evo.scenarios.own.pen import Pen
    from ufo_evo.sim.fleet import Ufo
    from ufo_evo.store.brain import Brain

__all__ = [
    "Brain",
    "InputError",
    "Instinct",
    "Mended",
    "OwnWorld",
    "Parameter",
    "Pen",
    "Result",
    "Sight",
    "Tool",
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
    own = {"OwnWorld": "base", "Pen": "pen", "Sight": "instincts"}
    own |= dict.fromkeys(("Instinct", "Parameter", "Tool"), "declarations")
    home = f"scenarios.own.{own[name]}" if name in own else "api"
    return getattr(import_module(f"ufo_evo.{home}"), name)


def __dir__() -> list[str]:
    return __all__
