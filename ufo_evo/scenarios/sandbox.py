"""sandbox: stay alive among meteors, and find fuel. It uses only the public `OwnWorld`, so copy it freely.

A thing is a row of x, y, vx, vy and radius. docs/sandbox.md has the rules, and what the fleet learns.
"""

from math import exp
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from ufo_evo import Instinct, OwnWorld, Parameter, Pen, Sight, Tool

Array = NDArray[np.float64]
Vectors = NDArray[np.complex128]

RADIUS, SPEED = 16, 140  # of a body whose traits are 1, in px and px/s
AGILITY = 15  # A UFO's velocity approaches the one that it asks for at this rate, per second.
MEAL, DAMAGE = 0.5, 1.0  # tanks that a cell of fuel gives, and that touching another UFO costs in a second
IDLING = 0.25  # the share of its hunger that does not depend on a UFO's body
FUEL_RADIUS, REGROWTH = 8, 0.5  # px, and the seconds after which placed fuel is back
ROOM = 100  # px from the walls, for a newborn or a cell of fuel
OFF_STAGE = 200  # px outside the arena, where a meteor enters and leaves
PULL, PULL_RANGE = 130, 260  # A black hole's pull is this many px/s at its edge, and none this many px away.
HUNTER_SPEED, HUNTER_AGILITY = 115, 1.5
COMPANY, BEACON_RANGE = 30, 230  # gaps within which a UFO has company, or is near a beacon, px
FULL_REWARD, HABIT_SECONDS = 100, 3  # With a slider at 1, a second of a steady habit counts this many times.
NEAR_MISS, FLASH = 14, 0.6  # px from a meteor, and the seconds for which that is marked
TAIL_SECONDS = 0.65  # A meteor's tail reaches back to where it was this long ago.
MOST_DETAILED = 400  # A larger fleet is drawn without fins and glows.

FIRE, FUEL, VIOLET, GOLD = (255, 130, 50), (90, 240, 150), (185, 130, 255), (255, 225, 110)
CRIMSON, ICE, STEEL, MISS = (255, 80, 110), (110, 205, 255), (170, 180, 205), (235, 245, 255)
ROCK = np.exp(2j * np.pi * np.arange(9) / 9) * (1, 0.86, 1.05, 0.93, 1.02, 0.8, 1.04, 0.96, 0.88)
DART = np.array([1.3, 0.1 + 0.45j, -1 + 1j, -0.5, -1 - 1j, 0.1 - 0.45j])
REWARDS = [step / 4 for step in range(-4, 5)]


# These baselines sense what a brain does. `python benchmarks/sandbox.py tune` finds their parameters.


def repel(
    sights: dict[str, Sight], appetite: float = 0.68, hunger: float = 13.3, meteor: float = 32.1,
    meteor_range: float = 324, ufo: float = 7.83, ufo_range: float = 196, wall: float = 52.5,
    wall_range: float = 112, power: float = 2.5,
) -> Vectors:  # fmt: skip
    """Head for fuel, and be pushed straight away from all else."""
    fears = {"ufo": (ufo, ufo_range), "wall": (wall, wall_range)}
    return steer(sights, appetite, hunger, fears, (meteor, meteor_range), power)


def lookahead(
    sights: dict[str, Sight], appetite: float = 0.48, hunger: float = 4.53, meteor: float = 16.8,
    meteor_range: float = 991, ufo: float = 5.78, ufo_range: float = 220, wall: float = 6.68,
    wall_range: float = 68.8, power: float = 1.75, horizon: float = 0.89, margin: float = 76.8,
    own_share: float = 0.28,
) -> Vectors:  # fmt: skip
    """Like `repel`, but step away from where a moving thing will come closest, within `horizon` seconds."""
    fears, ahead = {"ufo": (ufo, ufo_range), "wall": (wall, wall_range)}, {}
    for kind in ("ufo", "meteor", "hunter"):
        offset, velocity, gap, _, own = sights[kind]
        velocity = velocity - own_share * own
        seconds = (-(offset * velocity.conj()).real / (abs(velocity) ** 2 + 1e-9)).clip(0, horizon)
        closest = offset + velocity * seconds
        threat = (1 - (gap + abs(closest) - abs(offset)) / margin).clip(0, 1)
        ahead[kind] = direction(closest) * threat
    return steer(sights, appetite, hunger, fears, (meteor, meteor_range), power, ahead)


def steer(
    sights: dict[str, Sight], appetite: float, hunger: float, fears: dict[str, tuple[float, float]],
    usual_fear: tuple[float, float], power: float, ahead: dict[str, Vectors] | None = None,
) -> Vectors:  # fmt: skip
    """A fear is a strength and a range. `ahead` has directions to flee from, in place of the things' own."""
    fuel = sights["fuel"]
    push = (direction(fuel.offset) * (appetite + hunger * fuel.need) * (fuel.gap < 1e6))[:, 0]
    for kind in ("ufo", "wall", "meteor", "black_hole", "hunter"):
        (strength, reach), sight = fears.get(kind, usual_fear), sights[kind]
        if sight.gap.min() < reach:
            towards = ahead[kind] if ahead and kind in ahead else direction(sight.offset)
            push -= strength * (towards * (1 - sight.gap / reach).clip(0, 1) ** power).sum(axis=1)
    return push


def direction(vectors: Vectors) -> Vectors:
    return vectors / (abs(vectors) + 1e-9)


def vectors(rows: Array, column: int = 0) -> Vectors:
    """Two columns of `rows` as complex numbers, which multiplying turns."""
    return rows[:, column] + 1j * rows[:, column + 1]


def pairs(numbers: Vectors) -> Array:
    return np.stack([numbers.real, numbers.imag], axis=-1)


def spread(count: int, step: float) -> Array:
    """Numbers that fill 0 to 1 evenly however many there are, so that no seed has luckier meteors."""
    return (0.5 + step * np.arange(count)) % 1


class Sandbox(OwnWorld):
    """Dodge the meteors, find fuel, and keep off each other and the walls.

    Green cells are fuel, and a red ring warns of an empty tank. A saucer has its mother's colour. Its size is
    inherited, and so is its top speed, which the length of its fins shows. A white ring marks a near miss.
    """

    continuous = True
    radius, speed, unit = RADIUS, SPEED, "s"
    inherited_traits = ("top_speed", "size")
    instincts: ClassVar = {
        "meteor": Instinct(320, "meteors", FIRE, number=2),
        "fuel": Instinct(600, "fuel", FUEL, moves=False, fades=False, need="hungry", walls_hide=True),
        "ufo": Instinct(80, "other UFOs", ICE),
        "wall": Instinct(100, "walls", STEEL, number=2, moves=False),
        "black_hole": Instinct(PULL_RANGE, "black holes", VIOLET, moves=False),
        "beacon": Instinct(1500, "beacons", GOLD, moves=False, fades=False),
        "hunter": Instinct(240, "hunters", CRIMSON),
    }
    tools: ClassVar = {
        "meteor": Tool("Drag to throw a meteor. It keeps coming back until you erase it", 30, FIRE, True),
        "fuel": Tool("Click to place fuel that grows back in the same spot", FUEL_RADIUS, FUEL),
        "black_hole": Tool("Click to place a black hole, which pulls UFOs in", 30, VIOLET),
        "beacon": Tool("Click to place a beacon. The World tab can reward staying near it", 12, GOLD),
        "hunter": Tool("Click to place a hunter. It chases the nearest UFO, and never learns", 18, CRIMSON),
    }
    causes_of_death: ClassVar = {
        "meteor": ("hit a meteor", FIRE), "hunger": ("starved", FUEL), "wall": ("hit a wall", STEEL),
        "collision": ("collided", ICE), "black_hole": ("fell into a hole", VIOLET),
        "hunter": ("met a hunter", CRIMSON),
    }  # fmt: skip
    parameters = {  # noqa: RUF012
        "meteors": Parameter(
            6, (0, 2, 4, 6, 8, 12, 16, 20, 30, 40, 60), "How many meteors fly", "Things", True
        ),
        "meteor_speed": Parameter(300.0, range(40, 601, 20), "The meteors' mean speed, px/s", "Things"),
        "fuel": Parameter(
            12, (0, 2, 4, 8, 12, 20, 30, 50, 80, 120), "How many cells of fuel", "Things", True
        ),
        "hunger": Parameter(
            4.0, (0, 1, 2, 3, 4, 6, 8, 10, 15, 20, 30, 50, 100), "Percent of a tank a second", "Things"
        ),
        "company_reward": Parameter(
            0.0, REWARDS, "Reward, or punish, keeping close to another UFO", "Rewards"
        ),
        "beacon_reward": Parameter(0.0, REWARDS, "Reward, or punish, staying near a beacon", "Rewards"),
        "moving_reward": Parameter(0.0, REWARDS, "Reward, or punish, flying fast", "Rewards"),
    }
    measures: ClassVar = {"company": "% of the time", "near beacon": "% of the time"}
    baselines: ClassVar = {
        "repel": (repel, {"top_speed": 1.07, "size": 0.71}),
        "lookahead": (lookahead, {"top_speed": 0.65, "size": 0.59}),
    }
    settings: ClassVar = {
        "population": 80, "tick_rate": 20, "map": ("." * 32 + "\n") * 18, "map_name": "open", "cell": 60.0,
        "grow_above": 80, "validation_rounds": 4,
    }  # fmt: skip

    def start(self) -> None:
        self.position = self.free_places(self.count, ROOM)
        self.tank = np.ones(self.count)  # the share that is full
        self.habits = np.zeros((3, self.count))  # each reward's measure over the last seconds
        self.grazed_at = np.full(self.count, -np.inf)
        self.on_change()

    def on_change(self) -> None:
        """Gives the world as many things of its own as the sliders say, after those that the user placed."""
        things, count, first = self.things, self.parameters["meteors"], self.placed("meteor")
        had = len(things["meteor"])
        meteors = things["meteor"] = resized(things["meteor"], first + count)
        meteors[had:, 2] = 1
        speeds = self.parameters["meteor_speed"] * (0.6 + 0.8 * spread(count, 0.618))
        meteors[first:, 2:4] = pairs(direction(vectors(meteors[first:], 2)) * speeds)
        meteors[first:, 4] = 15 + 25 * spread(count, 0.414)
        self.send_in(np.arange(had, len(meteors)))

        self.spots = np.empty((0, 2))  # A new wall may cover them.
        first, wanted = self.placed("fuel"), self.parameters["fuel"]
        fuel = things["fuel"] = resized(things["fuel"], first + wanted)
        misplaced = first + np.flatnonzero(self.touches_wall(fuel[first:, :2]))  # New rows are in a corner.
        fuel[misplaced, :2], fuel[first:, 4] = self.free_places(len(misplaced), ROOM), FUEL_RADIUS

        if self.parameters["beacon_reward"] and not self.placed("beacon"):  # That reward needs one.
            things["beacon"] = np.array([[*np.divide(self.size, 2), 0, 0, self.tools["beacon"].radius]])
        else:
            things["beacon"] = things["beacon"][: self.placed("beacon")]

    def send_in(self, rows: NDArray[np.int64]) -> None:
        """Moves these meteors to a random place outside the arena, and aims each at a random place inside."""
        meteors, size = self.things["meteor"], np.array(self.size)
        start, target = self.rng.random((2, len(rows), 2)) * size
        axis = (self.rng.random(len(rows)) * size.sum() < size[0]).astype(int)
        start[range(len(rows)), axis] = np.where(
            self.rng.random(len(rows)) < 0.5, -OFF_STAGE, size[axis] + OFF_STAGE
        )
        meteors[rows, :2] = start
        meteors[rows, 2:4] = pairs(direction(vectors(target - start)) * abs(vectors(meteors[rows], 2)))

    def born(self, who: NDArray[np.bool_]) -> None:
        """A child gets the safest of four random places."""
        places = self.free_places(4 * int(who.sum()), ROOM).reshape(-1, 4, 2)
        dangers = np.concatenate([self.things[kind] for kind in ("meteor", "black_hole", "hunter")])[:1000]
        soon = vectors(dangers) + 0.5 * vectors(dangers, 2)
        safety = abs(places.view(complex) - soon).min(axis=2, initial=np.inf)
        self.position[who] = places[range(len(places)), safety.argmax(axis=1)]
        self.velocity[who], self.tank[who], self.habits[:, who], self.grazed_at[who] = 0, 1, 0, -np.inf

    def sense(self) -> dict[str, Array]:
        return {"fuel": 1 - self.tank}

    def step(self, outputs: Array) -> Array | float:
        dt, gaps = self.dt, {kind: self.closest(kind).gap for kind in self.instincts}
        for kind in ("meteor", "wall", "black_hole", "hunter"):
            if np.count_nonzero(is_hit := gaps[kind] < 0):
                self.crash(is_hit, kind)
        self.eat_and_burn(gaps["ufo"] < 0)
        self.grazed_at[gaps["meteor"] < NEAR_MISS] = self.time

        self.velocity += (outputs - self.velocity) * (1 - exp(-AGILITY * dt))
        self.position += self.velocity * dt
        self.move_meteors()
        if len(self.things["black_hole"]):
            self.pull_into_holes()
        if len(self.things["hunter"]):
            self.move_hunters()
        return self.reward(gaps["ufo"] < COMPANY, gaps["beacon"] < BEACON_RANGE)

    def eat_and_burn(self, is_touching: NDArray[np.bool_]) -> None:
        """A larger body has a larger tank. It burns more, and so does a faster one, even at rest."""
        size, fuel, (cell, gap) = self.trait("size"), self.things["fuel"], self.closest("fuel")
        placed = self.placed("fuel")
        if len(eaters := (gap < 0).nonzero()[0]):
            for row, eater in dict(zip(cell[eaters].tolist(), eaters.tolist(), strict=True)).items():
                self.tank[eater] = min(self.tank[eater] + MEAL / size[eater], 1)
                if row < placed:
                    fuel[row, 4] = -FUEL_RADIUS  # A thing is hidden until its radius is above 0.
                else:
                    fuel[row, :2] = self.next_spot()
        if placed:
            fuel[:placed, 4] = np.minimum(fuel[:placed, 4] + FUEL_RADIUS / REGROWTH * self.dt, FUEL_RADIUS)
        appetite = IDLING / size + (1 - IDLING) * self.trait("top_speed") ** 3
        self.tank -= self.parameters["hunger"] / 100 * self.dt * appetite
        self.tank[is_touching] -= DAMAGE * self.dt
        if np.count_nonzero(is_empty := self.tank <= 0):
            self.crash(is_empty & is_touching, "collision")
            self.crash(is_empty, "hunger")

    def next_spot(self) -> Array:
        """A free place. They are drawn many at a time, which is quicker."""
        spots = self.spots if len(self.spots) else self.free_places(64, ROOM)
        self.spots = spots[1:]
        return spots[0]

    def move_meteors(self) -> None:
        """A meteor enters again elsewhere when it has left the arena, or has met a wall that was drawn."""
        meteors = self.things["meteor"]
        meteors[:, :2] += meteors[:, 2:4] * self.dt
        if round(self.time / self.dt) % 2 == 0:  # This is often enough, and saves time.
            half = np.divide(self.size, 2)
            beyond = (abs(meteors[:, :2] - half) - half).max(axis=1)
            is_over = (beyond > OFF_STAGE + 1) | ((beyond < -2 * RADIUS) & self.touches_wall(meteors[:, :2]))
            if np.count_nonzero(is_over):
                self.send_in(is_over.nonzero()[0])

    def pull_into_holes(self) -> None:
        """A black hole also bends the paths of meteors, and swallows them and fuel."""
        holes, meteors = self.things["black_hole"], self.things["meteor"]
        hole, gap = self.closest("black_hole")
        pull = PULL * (1 - gap / PULL_RANGE).clip(0, 1) ** 2
        self.position += pairs(direction(vectors(holes[hole, :2] - self.position)) * pull * self.dt)
        offsets, velocity = vectors(holes) - vectors(meteors)[:, None], vectors(meteors, 2)
        bend = (direction(offsets) * (1 - abs(offsets) / PULL_RANGE).clip(0, 1)).sum(axis=1)
        meteors[:, 2:4] = pairs(direction(velocity + 2 * PULL * bend * self.dt) * abs(velocity))
        if np.count_nonzero(is_swallowed := (abs(offsets) < holes[:, 4]).any(axis=1)):
            self.send_in(np.flatnonzero(is_swallowed))
        fuel = self.things["fuel"][self.placed("fuel") :]  # Nobody could eat it there, so it would pile up.
        for row in np.flatnonzero(
            (abs(vectors(holes) - vectors(fuel)[:, None]) < PULL_RANGE / 2).any(axis=1)
        ):
            fuel[row, :2] = self.next_spot()

    def move_hunters(self) -> None:
        """A hunter steers at the nearest UFO. It stops after a catch, and bounces off walls."""
        hunters, (hunter, gap) = self.things["hunter"], self.closest("hunter")
        offsets = vectors(self.position) - vectors(hunters)[:, None]
        wanted = HUNTER_SPEED * direction(offsets[range(len(hunters)), abs(offsets).argmin(axis=1)])
        hunters[:, 2:4] += (pairs(wanted) - hunters[:, 2:4]) * min(HUNTER_AGILITY * self.dt, 1)
        hunters[hunter[gap < 0], 2:4] = 0
        ahead = hunters[:, :2] + hunters[:, 2:4] * self.dt
        hunters[self.touches_wall(ahead) & ~self.touches_wall(hunters[:, :2]), 2:4] *= -1
        hunters[:, :2] += hunters[:, 2:4] * self.dt

    def reward(self, has_company: NDArray[np.bool_], is_near_beacon: NDArray[np.bool_]) -> Array | float:
        """A second alive earns a second, which each slider multiplies. So dying early never pays."""
        self.measure("company", has_company)
        self.measure("near beacon", is_near_beacon)
        sliders = [self.parameters[f"{name}_reward"] for name in ("company", "beacon", "moving")]
        if not any(sliders):
            return self.dt
        now = np.array([has_company, is_near_beacon, np.hypot(*self.velocity.T) / SPEED])
        self.habits += (now - self.habits) * min(self.dt / HABIT_SECONDS, 1)
        return self.dt * FULL_REWARD ** (sliders @ self.habits)

    def draw(self, pen: Pen) -> None:
        things, time = {kind: rows[:3000] for kind, rows in self.things.items()}, self.time
        is_detailed = self.count <= MOST_DETAILED
        draw_beacons(pen, things["beacon"], time)
        draw_holes(pen, things["black_hole"], time)
        fuel = things["fuel"][things["fuel"][:, 4] > 0]
        if is_detailed:
            pen.glow(fuel[:, :2], 4.5 * fuel[:, 4], FUEL, 0.6 + 0.2 * np.sin(3 * time + fuel[:, 0]))
        pen.circle(fuel[:, :2], 0.7 * fuel[:, 4], (170, 255, 205))
        draw_meteors(pen, things["meteor"], time, is_detailed)
        hunters = things["hunter"]
        pen.glow(hunters[:, :2], 3.5 * hunters[:, 4], CRIMSON, 0.7)
        noses = direction(vectors(hunters, 2) + 1e-3) * hunters[:, 4]
        pen.polygon(pairs(vectors(hunters)[:, None] + np.outer(noses, 1.2 * DART)), CRIMSON)
        if is_detailed:
            self.draw_bodies(pen)

    def draw_bodies(self, pen: Pen) -> None:
        place, radius = self.position[self.alive], RADIUS * self.trait("size")[self.alive]
        behind = -direction(vectors(self.velocity[self.alive]) + 1e-3) * radius
        sweep = 0.9 + 1.1 * self.trait("top_speed")[self.alive] ** 1.5 * RADIUS / radius
        for side in (1j, -1j):
            corners = np.column_stack(
                [0.9 * side + 0 * sweep, sweep + 0.75 * side, 0.5 + 0.1 * side + 0 * sweep]
            )
            pen.polygon(pairs(vectors(place)[:, None] + behind[:, None] * corners), ICE, 0.5)
        is_low = self.tank[self.alive] < 0.2
        pen.ring(place[is_low], 1.35 * radius[is_low], CRIMSON, 0.6 + 0.4 * np.sin(12 * self.time))
        since = (self.time - self.grazed_at[self.alive]) / FLASH
        missed = (since > 0) & (since < 1)
        pen.ring(place[missed], radius[missed] + 30 * since[missed] ** 0.5, MISS, 1 - since[missed])


def resized(rows: Array, count: int) -> Array:
    """The first `count` of `rows`, with rows of zeros added if there are too few."""
    return np.concatenate([rows[:count], np.zeros((max(count - len(rows), 0), rows.shape[1]))])


def draw_meteors(pen: Pen, meteors: Array, time: float, is_detailed: bool) -> None:
    place, radius, tail = meteors[:, :2], meteors[:, 4], -TAIL_SECONDS * meteors[:, 2:4]
    if not is_detailed:
        pen.line(place, place + tail / 2, FIRE, 0.6, width=1)
        return pen.circle(place, radius, FIRE)
    back = np.linspace(0, 1, 12, endpoint=False)[:, None]
    glows = place + back[..., None] * tail
    pen.glow(glows, 2.1 * radius * (1 - 0.6 * back), (255, 110, 35), 0.8 * (1 - back) ** 1.5)
    outline = np.outer(radius * np.exp(1j * (radius + time * (radius % 3 - 1.5))), ROCK)
    centre, ahead = vectors(meteors)[:, None], (direction(vectors(meteors, 2)) * radius)[:, None]
    pen.polygon(pairs(centre + outline), (255, 190, 110))
    pen.polygon(pairs(centre - 0.08 * ahead + 0.88 * outline), (112, 70, 56))
    for corner, share in ((1, 0.26), (5, 0.18)):  # craters
        pen.polygon(pairs(centre + 0.4 * outline[:, [corner]] + share * outline), (78, 48, 42))


def draw_holes(pen: Pen, holes: Array, time: float) -> None:
    place, radius = holes[:, :2], holes[:, 4]
    pen.glow(place, 5 * radius, VIOLET, 0.9)
    for phase in (time / 3 + np.arange(3) / 3) % 1:  # Ripples fall inwards from the edge of its pull.
        pen.ring(place, radius + PULL_RANGE * (1 - phase) ** 2, VIOLET, 0.5 * phase)
    pen.circle(place, radius, (0, 0, 0))
    pen.ring(place, radius, (235, 215, 255))


def draw_beacons(pen: Pen, beacons: Array, time: float) -> None:
    place, radius = beacons[:, :2], beacons[:, 4]
    pen.glow(place, 8 * radius, GOLD, 0.65 + 0.15 * np.sin(2 * time))
    pen.ring(place, radius + RADIUS + BEACON_RANGE, GOLD, 0.3)
    star = np.tile([1.7, 0.5], 4) * np.exp(1j * (np.pi / 4 * np.arange(8) + 0.4 * time))
    pen.polygon(pairs(vectors(beacons)[:, None] + np.outer(radius, star)), (255, 245, 200))
