"""What steering a crowd costs, in ns for each agent: the median over the ticks of a pilot's own flight."""

from statistics import median

from common import seconds_for
from crowd_flights import crowd_of

from ufo_evo.scenarios.crowd.agents import Agents
from ufo_evo.scenarios.crowd.kernels import grant, steer
from ufo_evo.scenarios.crowd.mind import Seen
from ufo_evo.sim.fleet import Bodies
from ufo_evo.sim.forward import Brains, Pairs
from ufo_evo.sim.kernel import entry
from ufo_evo.sim.neighbours import Neighbours, find_neighbours
from ufo_evo.sim.walls import Walls
from ufo_evo.world.pilots import Pilot


@entry
def _steer_and_guard(
    bodies: Bodies, agents: Agents, brains: Brains, near: Neighbours, walls: Walls, pairs: Pairs, seen: Seen,
    dt: float,
) -> None:  # fmt: skip
    steer(bodies, agents, brains, near, walls, pairs, seen, dt)
    for slot in range(len(agents)):
        grant(slot, bodies, agents, near, walls, seen, dt)


def our_times(pilot: Pilot, ticks: int) -> tuple[float, float]:
    """Steering, with a fresh neighbour search; and a whole tick, which also moves, routes and keeps score."""
    w = crowd_of(pilot)
    walls = w.scene.ground.walls

    def steering() -> None:
        near = find_neighbours(w.fleet.position, w.rules.search_radius)
        _steer_and_guard(w.bodies, w.fleet.agents, w.brains, near, walls, w.pairs, w.seen, w.rules.dt)

    times = [(seconds_for(steering), seconds_for(lambda: w.advance(1))) for _ in range(ticks)]
    alone, whole = (1e9 * median(column) / len(w.fleet) for column in zip(*times, strict=True))
    return alone, whole
