"""Crowd's observations and rewards for an outside learner."""

import numpy as np
from numpy.typing import NDArray

from ufo_evo.network import Floats, Genome
from ufo_evo.scenarios.crowd.agents import ROAM, STAY
from ufo_evo.scenarios.crowd.sight import FAR_SIGHT, WALL
from ufo_evo.scenarios.crowd.world import CrowdWorld
from ufo_evo.sim.fleet import Doubles
from ufo_evo.sim.vacancies import NOWHERE
from ufo_evo.sim.walls import Walls
from ufo_evo.world.base import World
from ufo_evo.world.interface import Interface, nearest_first

Vectors = NDArray[np.complex128]
MOST_WALLS = 6


class CrowdInterface(Interface):
    world: CrowdWorld
    OWN, MOST_SEEN, PER_AGENT, PER_WALL = 7, 24, 11, 4
    size = OWN + MOST_SEEN * PER_AGENT + MOST_WALLS * PER_WALL
    counted = ("deliveries", "touches", "stuck")
    adapts_to = ("tick_rate",)
    PROGRESS_REWARD = 0.01  # for each radius
    AWAY_COST = 0.002  # for each moment

    def __init__(self, world: World) -> None:
        super().__init__(world)
        s, agents = self.world.settings, self.world.fleet.agents
        # The units of an observation.
        self.largest, self.fastest = s.largest_radius, s.max_speed * s.speed_spread
        self.far = FAR_SIGHT * self.largest
        self._scratch, self._newborn = self.world.excerpt([0] * (1 + self.MOST_SEEN)), agents[0].copy()
        self.slots, agents["piloted"] = np.flatnonzero(agents["yields"]), agents["yields"]
        self.world.observe()  # sets the first velocity of the agents that do not yield
        if s.puzzle == "none":  # in a puzzle, who yields changes from one episode to the next
            self.possible_slots = self.slots

    def ask(self, actions: Floats) -> None:
        fleet = self.world.fleet
        fleet.wish.T[self.slots] = actions * fleet.agents["top_speed"][self.slots, None]

    def observations(self) -> Floats:
        agents, velocity = self.world.fleet.agents, self.world.fleet.velocity.T
        me, wish = agents[self.slots], _pairs(agents["preferred"])
        own = np.column_stack([velocity, wish])[self.slots] / me["top_speed"][:, None]
        traits = me["radius"] / self.largest, me["top_speed"] / self.fastest, me["straight"] / self.far

        each = self.world.seen_by(self.slots.tolist())
        seen, owners = np.concatenate(each), np.repeat(np.arange(len(each)), list(map(len, each)))
        is_wall, its = seen["slot"] == WALL, seen["slot"]
        where = np.column_stack([_pairs(seen["towards"]), seen["gap"] / self.far])
        motion = np.column_stack([velocity[its], wish[its]]) / self.fastest
        seniority = np.sign(agents["age"][its] - me["age"][owners])
        who = np.column_stack(
            [where, motion, agents["radius"][its] / self.largest, agents["yields"][its], seniority]
        )
        sighted = [
            nearest_first(rows[kind], owners[kind], seen["gap"][kind], (len(me), count))
            for rows, kind, count in ((who, ~is_wall, self.MOST_SEEN), (where, is_wall, MOST_WALLS))
        ]
        return np.column_stack([own, *traits, *sighted]).clip(-1, 1).astype(np.float32)

    def rewards(self, events: dict[str, Doubles]) -> Doubles:
        agents = self.world.fleet.agents
        gained = events["progress"] * agents["top_speed"] - events["corrections"]  # px
        # A parked agent has a preferred velocity only while it is away from its place.
        away = (agents["errand"] == STAY) * abs(agents["preferred"]) / self.world.settings.tick_rate
        shaping = (self.PROGRESS_REWARD * gained - self.AWAY_COST * away) / agents["radius"]
        return events["deliveries"] - events["touches"] + shaping

    def act(self, genome: Genome, observation: Floats) -> Floats:
        """Rebuilds the observed scene in a scratch world of new agents, and returns the kernel's action."""
        scratch, fleet, agents = self._scratch, self._scratch.fleet, self._scratch.fleet.agents
        own, sighted, walls = np.split(
            observation.astype(float), [self.OWN, self.OWN + self.MOST_SEEN * self.PER_AGENT]
        )
        sighted, walls = sighted.reshape(-1, self.PER_AGENT), walls.reshape(-1, self.PER_WALL)
        sighted, walls = sighted[sighted[:, 0] > 0], walls[walls[:, 0] > 0]
        agents[:], fleet.position[:] = self._newborn, NOWHERE
        agents["errand"], agents["yields"], agents["age"] = ROAM, True, 1

        me = agents[0]
        me.radius, me.top_speed, me.straight = own[4:] * (self.largest, self.fastest, self.far)
        me.preferred, me.left = complex(*own[2:4]) * me.top_speed, me.straight
        me.desired = me.preferred  # an observation has no history, so assume that this has not changed
        fleet.position[:, 0], fleet.velocity[:, 0], fleet.genes[:, 0] = 0, own[:2] * me.top_speed, genome

        slots = slice(1, 1 + len(sighted))
        others = agents[slots]
        others["radius"], others["yields"] = sighted[:, 8] * self.largest, sighted[:, 9] > 0
        others["age"] += sighted[:, 10] / 2
        others["preferred"] = others["desired"] = others["intent"] = sighted[:, 6:8] @ (1, 1j) * self.fastest
        distances = sighted[:, 3] * self.far + me.radius + others["radius"]
        fleet.position[:, slots] = sighted[:, 1:3].T * distances
        fleet.velocity[:, slots] = sighted[:, 4:6].T * self.fastest

        scene = scratch.scene
        tangents = self._tangents(walls[:, 1:3] @ (1, 1j), walls[:, 3] * self.far + me.radius)
        scratch.scene = scene._replace(ground=scene.ground._replace(walls=tangents))
        scratch.configure(scratch.settings)  # the search radius depends on the agents that were just set
        scratch.senses()
        return scratch.wished_velocity(0) / np.float32(me.top_speed)

    def _tangents(self, towards: Vectors, distances: Doubles) -> Walls:
        """Returns straight walls whose nearest points to the origin are the ones given."""
        segments = towards[:, None] * (distances[:, None] + np.array([-1j, 1j]) * self.far)
        starts, listed = np.array([0, len(segments)]), np.arange(len(segments), dtype=np.int32)
        return Walls(segments, starts, listed, 1, 1, self.far, self.far, len(segments))  # in one bucket


def _pairs(vectors: Vectors) -> Doubles:
    return np.column_stack([vectors.real, vectors.imag])


INTERFACE = CrowdInterface
