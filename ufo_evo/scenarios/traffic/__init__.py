"""traffic: get there without touching anyone.

Every UFO flies to waypoints of its own, and asks for a velocity that it gets only as fast as it can
accelerate. The score is deliveries a minute, and contacts per 1,000 of them. docs/scenarios.md has the rules.
"""

from ufo_evo.scenarios.traffic.world import Traffic

__all__ = ["Traffic"]
