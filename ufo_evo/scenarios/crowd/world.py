"""Crowd's world: who starts where, and the calls into its kernels."""

import numpy as np
from numpy.random import Generator, default_rng

from ufo_evo.maps.fit import capacity
from ufo_evo.maps.routes import NO_AIM, centre
from ufo_evo.maps.space import ELBOW_ROOM
from ufo_evo.scenarios.crowd.agents import COUNTERS, ROAM, STAY, VISIT, CrowdFleet
from ufo_evo.scenarios.crowd.brain import FACT_ROWS, GAINS, INPUTS, OUTPUTS
from ufo_evo.scenarios.crowd.kernels import Rules, look, run_ticks, seen_buffer, steer
from ufo_evo.scenarios.crowd.mind import Seen
from ufo_evo.scenarios.crowd.puzzles import draw_sizes, make_puzzle
from ufo_evo.scenarios.crowd.redrawing import are_shut_in, in_new_walls, nearest_room, places_of, reroute
from ufo_evo.scenarios.crowd.scene import Role, Scene
from ufo_evo.scenarios.crowd.settings import CrowdSettings
from ufo_evo.scenarios.crowd.sight import FAR_SIGHT, SIGHT
from ufo_evo.scenarios.crowd.tick import steps_in
from ufo_evo.scenarios.crowd.trips import follow_route, set_out
from ufo_evo.scenarios.shared.pairwise import PairwiseScenario
from ufo_evo.settings import Settings
from ufo_evo.sim.fleet import ALIVE, Fleet
from ufo_evo.sim.neighbours import find_neighbours
from ufo_evo.sim.vacancies import NOWHERE
from ufo_evo.sim.walls import clearance

START_TRIES = 10_000
REDRAWN_PATCHES = 16  # few, because each has a flow field that is recomputed after every stroke


class CrowdWorld(PairwiseScenario):
    settings: CrowdSettings
    fleet: CrowdFleet
    fleet_class = CrowdFleet
    inputs, outputs, counter_names = INPUTS, OUTPUTS, COUNTERS
    gains, fact_rows = GAINS, FACT_ROWS

    def __init__(self, settings: Settings, rng: Generator, scene: Scene | None = None) -> None:
        s = CrowdSettings.of(settings)
        self.scene = scene or (Scene.on_map(s, rng) if s.puzzle == "none" else make_puzzle(s, rng))
        self.size, self.sight = self.scene.size, (2 + SIGHT) * s.radius
        self.settings, self._first = s, (s.map, self.scene)
        super().__init__(settings, rng)

    def configure(self, settings: Settings) -> None:
        s = CrowdSettings.of(settings)
        self._former_scene = self.scene
        if s.map != self.settings.map:  # a fixed seed, so that a resumed run gets the same scene
            first_map, first_scene = self._first
            self.scene = (
                first_scene if s.map == first_map else Scene.on_map(s, default_rng(0), REDRAWN_PATCHES)
            )
            self.seen = seen_buffer(len(self.fleet), self.scene.ground.walls)
        self.settings, self.spacing = s, 2 * ELBOW_ROOM * self.scene.largest_radius
        self._rules: Rules | None = None

    def use(self, fleet: Fleet) -> None:
        super().use(fleet)
        self.seen, self._rules = seen_buffer(len(fleet), self.scene.ground.walls), None

    @property
    def rules(self) -> Rules:
        self._rules = self._rules or self._rules_for(1 / self.settings.tick_rate)
        return self._rules

    def _rules_for(self, seconds: float) -> Rules:
        s, agents, steps = self.settings, self.fleet.agents, steps_in(seconds, self.fleet)
        reach = agents["radius"].max() * (2 + (SIGHT if agents["yields"].all() else FAR_SIGHT))
        stride = np.float32(agents["top_speed"].max() * seconds / steps)
        evolving_slots = 0 if s.frozen else s.population
        return Rules(steps, seconds / steps, np.float32(reach), stride, s.shove_penalty, evolving_slots)

    def spawn(self, slot: int) -> None:
        """A new brain takes over the agent where it is. One that is off the map or in a jam starts afresh."""
        fleet, s = self.fleet, self.settings
        if slot >= s.population or fleet.position[0, slot] == NOWHERE or self.ended_in_jam(slot):
            super().spawn(slot)
        else:
            fleet.past_counters[:, slot] += fleet.counters[:, slot]
            fleet.counters[:, slot], fleet.outcome[slot], fleet.energy[slot] = 0, ALIVE, s.life_seconds
        fleet.fitness[slot] = 0
        self.check_clones(slot)

    def ended_in_jam(self, slot: int) -> bool:
        """Whether the life ended in a jam. If jams were left, poor brains would trap the good ones too."""
        me = self.fleet.agents[slot]
        seconds = me.idled * me.radius / me.top_speed
        return (
            self.fleet.outcome[slot] != ALIVE
            and me.errand == ROAM
            and seconds > self.settings.patience_seconds
        )

    def place(self, slot: int) -> None:
        fleet, s, ground = self.fleet, self.settings, self.scene.ground
        is_player, is_staged = slot >= s.population, slot < len(self.scene.roles)
        role = self.scene.roles[slot] if is_staged else self._draw_role(slot)
        fleet.agents[slot], self._rules = 0, None
        me = fleet.agents[slot]
        me.radius, me.top_speed, me.yields, me.piloted = role.radius, role.top_speed, role.yields, is_player
        me.goal, me.destination, me.aim = role.home, role.destination, NO_AIM
        me.errand = STAY if role.goal is None else VISIT if is_staged else ROAM
        me.priority = role.priority
        if role.target is not None:
            me.target, me.goal = role.target + 1, self.scene.roles[role.target].start
        fleet.position[:, slot] = role.start.real, role.start.imag
        fleet.dice[slot] = self.rng.bit_generator.random_raw()
        if me.errand == ROAM and len(ground.routes.fields):
            set_out(slot, me, fleet.dice, ground)
        me.age = self.rng.random() / s.tick_rate  # no two ages are equal, so one always has the right of way
        follow_route(slot, me, role.start, fleet.dice, ground, fleet.counters)
        # The first lives are of all lengths, so that brains are replaced a few at a time.
        fleet.energy[slot] = s.life_seconds * (1 if is_player else self.rng.uniform(0.25, 1))

    def _draw_role(self, slot: int) -> Role:
        """Travellers come first, then those that do not yield, then the parked, and then the player."""
        s, start, after = self.settings, self._free_spot(slot), self.settings.population - slot
        goal = None if s.drawn and are_shut_in(np.array([start]), self.scene) else start
        if after <= 0:
            return Role(start, goal, min(s.radius, self.scene.largest_radius), s.max_speed, yields=False)
        is_parked, is_unyielding = after <= s.parked, 0 < after - s.parked <= s.unyielding
        return Role(start, None if is_parked else goal, *draw_sizes(s, self.rng), yields=not is_unyielding)

    def _free_spot(self, slot: int) -> complex:
        s, scene, (walls, routes, _) = self.settings, self.scene, self.scene.ground
        room, vacancies, cells = ELBOW_ROOM * scene.largest_radius, self.vacancies(), scene.space.used_cells
        if s.drawn and capacity(s.map, s.cell_side, s.largest_radius) < s.population:
            cells = np.flatnonzero(scene.space.roomy)  # some must start shut in
        for _ in range(START_TRIES):
            cell, x, y = self.rng.random(3).tolist()
            spot = centre(routes, cells[int(cell * len(cells))])
            spot += complex(x - 0.5, y - 0.5) * routes.cell
            if vacancies.has_room(slot, (spot.real, spot.imag)) and clearance(walls, spot) >= room:
                break
        vacancies.move(slot, (spot.real, spot.imag))
        return spot

    def redrawn(self) -> str | None:
        fleet, s, before = self.fleet, self.settings, self._former_scene
        buried, places = in_new_walls(fleet, before, self.scene), places_of(fleet)
        for slot in buried:
            spot = nearest_room(slot, places, fleet.agents["radius"], self.scene) or self._free_spot(slot)
            places[slot] = spot
            self.vacancies().move(slot, (spot.real, spot.imag))
            if fleet.agents[slot].errand == STAY:
                fleet.agents[slot].goal = spot
        travellers = np.ones(len(fleet), bool)
        travellers[max(s.population - s.parked, 0) : s.population] = False
        reroute(fleet, travellers, before, self.scene, self.rng)
        return f"Moved {_agents(len(buried))} out of the new wall." if buried else None

    def map_trouble(self) -> str | None:
        space, troubles = self.scene.space, []
        if cut_off := space.cut_off_stations:
            troubles.append(f"No trip can reach station {' or '.join(cut_off)}.")
            if not space.trip_stations:
                troubles.append("Trips now go between random places.")
        elif len(space.map.stations) == 1:
            troubles.append("One station is not enough: trips go anywhere until there is a second.")
        if shut_in := np.count_nonzero(are_shut_in(places_of(self.fleet), self.scene)):
            troubles.append(f"Shut in, and waiting for a way out: {_agents(int(shut_in))}.")
        return " ".join(troubles) or None

    def advance(self, ticks: int) -> int:
        self._vacancies, rules = None, self.rules
        ticks, near = self.search.prepare(ticks, rules.search_radius, np.float32(rules.steps * rules.stride))
        f, pairs, ground = self.fleet, self.pairs, self.scene.ground
        return run_ticks(
            ticks,
            self.bodies,
            f.agents,
            f.dice,
            self.lives,
            self.brains,
            near,
            pairs,
            self.seen,
            ground,
            rules,
        )

    def think(self, count: int) -> int:
        rules, walls = self.rules, self.scene.ground.walls
        near = self.neighbours(count, rules.search_radius)
        return steer(
            self.bodies, self.fleet.agents, self.brains, near, walls, self.pairs, self.seen, rules.dt
        )

    def seen_by(self, slots: list[int]) -> list[Seen]:
        """Returns the agents and walls that each of `slots` has in sight."""
        position, agents, walls = self.fleet.position, self.fleet.agents, self.scene.ground.walls
        near = find_neighbours(position, self.rules.search_radius)
        return [self.seen[: look(slot, position, agents, near, walls, self.seen)].copy() for slot in slots]


def _agents(count: int) -> str:
    return "1 agent" if count == 1 else f"{count:,} agents"
