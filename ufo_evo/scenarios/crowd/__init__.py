"""crowd: get there, among walls and strangers. tick.py has the rules in plain code."""

from ufo_evo.scenarios.crowd.scenario import Crowd

__all__ = ["Crowd"]
