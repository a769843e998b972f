"""traffic: get there without touching anyone. tick.py and brain.py have the rules in plain code."""

from ufo_evo.scenarios.traffic.world import Traffic

__all__ = ["Traffic"]
