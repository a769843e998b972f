"""Following one agent of a crowd in the window. The agent stays, while one brain after another steers it."""

import numpy as np

from ufo_evo.maps.routes import NO_AIM
from ufo_evo.scenarios.crowd.agents import ROAM, STAY, Agent
from ufo_evo.scenarios.crowd.giving_way import EMERGENCY
from ufo_evo.scenarios.crowd.kernels import steer
from ufo_evo.scenarios.crowd.redrawing import places_of
from ufo_evo.scenarios.crowd.scenario import Crowd
from ufo_evo.scenarios.crowd.sight import FAR_SIGHT, SIGHT
from ufo_evo.scenarios.crowd.trips import REACH, follow_route
from ufo_evo.sim.fleet import Doubles, Ints
from ufo_evo.sim.neighbours import Neighbours
from ufo_evo.sim.walls import clearance, way_is_clear
from ufo_evo.ui.camera import as_pairs
from ufo_evo.ui.follower import Fact, Follower

CLOSE_UP_RADIUS = 23  # the agent's radius when zoomed in, in window points
HELD_BACK = 0.05  # a share of the top speed; smaller corrections by the guard are not shown
LONG_ENOUGH = 1e6  # seconds; over so long a step, its velocity becomes the one that it steers towards


def rule_in_force(me: Agent) -> str | None:
    """Returns the name of the written rule that overrides the agent's brain, if any."""
    rules = {
        "does not yield": not me.yields,
        "dodging": me.dodging,
        "parting": me.claim == EMERGENCY,
        "making room": me.sidestep != 0,
        "giving way": me.claim > 0 and not me.backing and (me.intent != me.desired or not me.insisting),
        "backing off": me.backing > 0,
        "insisting": me.claim > 0,
        "going round": me.side != 0,
        "settled": me.settled > 0,
    }
    return next((name for name, holds in rules.items() if holds), None)


class CrowdFollower(Follower):
    world: Crowd
    scene: Crowd

    @property
    def outcome(self) -> None:
        return None

    @property
    def remark(self) -> str | None:
        return rule_in_force(self.me)

    @property
    def field_radius(self) -> float:
        return 1.5 * (2 + SIGHT) * self.me.radius

    @property
    def close_up(self) -> float:
        return CLOSE_UP_RADIUS / self.me.radius

    @property
    def why_no_senses(self) -> str:
        return "not in use" if self.remark or self.me.intent == 0 else "nobody near"

    def refresh(self) -> None:
        self.me: Agent = self.world.fleet.agents[[self.slot]][0]
        super().refresh()
        # Take the world's own wish: run a second time on the copy, the written rules could give another.
        self.wish = self.world.wished_velocity(self.slot)

    def note_deaths(self, slots: list[int]) -> None:
        """Does nothing: the body lasts, and the next frame shows its new brain."""

    def surroundings(self, distance: Doubles) -> Ints:
        agents = self.world.fleet.agents
        sight = (self.me.radius + agents["radius"]) * (1 + np.where(agents["yields"], SIGHT, FAR_SIGHT) / 2)
        return np.flatnonzero(distance < self.field_radius + sight)

    def facts(self) -> list[Fact]:
        me, rule, stations = self.me, self.remark, self.world.scene.space.trip_stations
        trip = "none: it stays here" if me.errand == STAY else "to its goal"
        if me.errand == ROAM and stations:
            trip = f"to station {stations[me.destination]}"
        is_held = abs(me.asked - me.granted) > HELD_BACK * me.top_speed
        return [
            Fact("Steered by", f"a written rule: {rule}" if rule else "its brain", bool(rule)),
            Fact("Collision guard", "limiting its velocity" if is_held else "idle", is_held),
            Fact("Trip", trip),
            Fact("This brain's age", f"{self.ufo.age:,.1f} s"),
        ]

    def field(self) -> tuple[Doubles, Doubles]:
        """Puts a copy of the agent on each spot where it could stand, steered by the route from there."""
        spots, ground, others = self._free_spots(), self.scene.scene.ground, len(self.scene.fleet) - 1
        probe = self.scene.excerpt([0] * len(spots) + list(range(others + 1)))
        fleet, agents, seen = probe.fleet, probe.fleet.agents, probe.seen
        fleet.position[:, : len(spots)] = as_pairs(spots).T
        agents["aim"], agents["next_look"] = NO_AIM, 0
        for slot, spot in enumerate(spots):
            follow_route(slot, agents[slot], spot, fleet.dice, ground, fleet.counters)
        # The copies see its neighbours, but not each other.
        starts = np.arange(len(spots) + 1, dtype=np.uint32) * np.uint32(others)
        near = Neighbours(starts, np.tile(np.arange(len(spots) + 1, len(fleet), dtype=np.uint32), len(spots)))
        steer(probe.bodies, agents, probe.brains, near, ground.walls, probe.pairs, seen, LONG_ENOUGH)
        return as_pairs(spots), fleet.wish.T[: len(spots)].astype(float)

    def _free_spots(self) -> list[complex]:
        me, fleet, walls = self.me, self.scene.fleet, self.scene.scene.ground.walls
        spots, places = self.field_points() @ (1, 1j), places_of(fleet)
        is_free = (abs(spots[:, None] - places[1:]) > me.radius + fleet.agents["radius"][1:]).all(axis=1)
        if me.errand == ROAM:  # there it would be on another trip
            is_free &= abs(spots - me.goal) > REACH * me.radius
        here, radius = complex(places[0]), float(me.radius)
        return [
            spot
            for spot in spots[is_free].tolist()
            if clearance(walls, spot) > radius and way_is_clear(walls, here, spot, 0.0)
        ]
