"""hunt: prey and hunters evolve against each other. It uses only the public `OwnWorld`, so copy it freely.

Hunters are faster and prey turn more sharply, so a prey must swerve as it runs, and cannot stand still.
A prey dies when a hunter comes within reach, or at a wall. A hunter rests for a second after each catch.
"""

from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ufo_evo import OwnWorld, Parameter, Pen

Array = NDArray[np.float64]

# The stops of the sliders.
SPEEDS, TURNS = (1, *range(20, 261, 20), 320, 400, 600, 1000), (0, 90, 145, 200, 300, 460, 700, 1000, 2000)
SIGHTS, REACHES = (0, 25, *range(50, 401, 50), 600, 1000, 2000), (0, 10, 18, 26, 34, 45, 60, 100, 200)
USUAL_SPEED = 160  # px/s, by which an enemy's speed is divided
NEAR_MISS = 16  # px beyond a hunter's reach
REST = 1.0  # seconds after a catch
WHISKERS, WHISKER_REACH = (-55, 55), 90  # degrees and px. With narrower angles, UFOs get stuck in corners.
# Mutation changes all weights by similar amounts, so important inputs are scaled up, and others down.
HIGH_GAIN, LOW_GAIN = 2.5, 0.25
TRAIL_POINTS, TRAIL_TICKS = 9, 4  # the points in a trail, and the ticks between two of them
FLASH = 0.7  # seconds for which a catch or a near miss is marked

PREY_COLOUR, HUNTER_COLOUR, MISS_COLOUR = (110, 225, 255), (255, 120, 50), (170, 255, 190)
PREY_OUTLINE = [(1, 0), (0.6, 0.5), (0, 0.6), (-0.7, 0.12), (-1.2, 0.5), (-1, 0)]  # its right half
PREY_OUTLINE += [(ahead, -right) for ahead, right in reversed(PREY_OUTLINE)]
HUNTER_OUTLINE = [(2, 0), (0.3, 0.55), (-1.4, 1.45), (-0.7, 0), (-1.4, -1.45), (0.3, -0.55)]


# These baselines get the same inputs as a brain. `python benchmarks/hunt.py tune` finds their parameters.


def still(inputs: Array) -> Array:
    return np.tile((0.0, -1.0), (len(inputs), 1))


def flee(
    inputs: Array, gain: float = 1.1, fear: float = 9.8, margin: float = 0.32, brake: float = 1.4
) -> Array:
    """Wait, and run straight away from a hunter in sight. Turn from walls, and slow down for them."""
    return sidestep(inputs, gain, fear, margin, brake, angle=0)


def sidestep(
    inputs: Array, gain: float = 1.1, fear: float = 9, margin: float = 0.2, brake: float = 0.96,
    close: float = 0.27, angle: float = 0.3,
) -> Array:  # fmt: skip
    """Flee, but once the hunter is `close`, veer `angle` radians out of its path."""
    away, velocity, near = -inputs[:, :2] @ (1, 1j), inputs[:, 3:5] @ (1, 1j), inputs[:, 2]
    side = np.sign((away * velocity.conj()).imag)  # which side of the hunter's path the prey is on
    turn = gain * np.angle(away * np.exp(1j * side * angle * (near > close))) * (near > 0)
    urgency = np.maximum(abs(wall := inputs[:, -1]) / HIGH_GAIN - margin, 0)
    turn = turn.clip(-1, 1) - fear * urgency * np.sign(wall)
    return np.column_stack([turn, np.where(near > 0, 1, -1) - brake * urgency])


def chase(inputs: Array, gain: float = 9.8, brake: float = 1.4) -> Array:
    """Head for the nearest prey, and slow down to turn."""
    return lead(inputs, gain, brake, foresight=0)


def lead(inputs: Array, gain: float = 7.5, brake: float = 1.5, foresight: float = 0.36) -> Array:
    """Head for where the prey will be. `foresight` is how far ahead to look, as a share of the chase."""
    off_course = np.angle((inputs[:, :2] + foresight * inputs[:, 3:5] / LOW_GAIN) @ (1, 1j))
    turn = np.where(inputs[:, 2] > 0, gain * off_course, -inputs[:, -1])  # with no prey, patrol
    return np.column_stack([turn, 1 - brake * off_course**2])


def distance_to_nearest(places: Array, others: Array) -> Array:
    if len(places) * len(others) < 10**6:
        return abs((places @ (1, 1j))[:, None] - others @ (1, 1j)).min(axis=1)
    from scipy.spatial import KDTree  # It is slow to load, and only a huge fleet needs it.

    return KDTree(others).query(places)[0]


class Hunt(OwnWorld):
    """Prey and hunters evolve against each other.

    Blue prey are nimble, and orange hunters fast. Orange rings mark a catch, after which the hunter turns
    pale and rests for a second. A green ring marks a near miss. A wall kills a prey too.
    """

    species: ClassVar = {"prey": 80, "hunter": 12}
    continuous = True
    radius = 12
    inputs = (
        "enemy ahead", "enemy right", "enemy near", "its speed ahead", "its speed right", "friend ahead",
        "friend right", "own speed", "wall right",
    )  # fmt: skip
    outputs = ("turn", "throttle")
    unit: ClassVar = {"prey": "s", "hunter": "caught"}
    settings: ClassVar = {
        "map": ("." * 32 + "\n") * 18, "map_name": "open", "cell": 50.0, "grow_above": 92, "tick_rate": 30,
        "hidden": [], "bias": False,  # with a bias, most new brains fly in circles
        "weight_range": 4.0, "crossover": "uniform", "mutation_rate": 0.3, "mutation_sigma": 1.6,
        "cma_sigma": 2.0, "cma_candidates": 16, "cma_averaging": 10, "validation_rounds": 4,
        "prey": {"life_seconds": 30.0, "pool_size": 40},
        "hunter": {"life_seconds": 6.0, "pool_size": 20},
    }  # fmt: skip
    parameters = {  # noqa: RUF012
        "hunter_speed": Parameter(160.0, SPEEDS, "A hunter's top speed, px/s", "Hunters"),
        "hunter_turn": Parameter(145.0, TURNS, "A hunter's turn, degrees a second", "Hunters"),
        "hunter_sight": Parameter(300.0, SIGHTS, "How far a hunter sees, px", "Hunters"),
        "hunter_reach": Parameter(26.0, REACHES, "A prey this close is caught, px", "Hunters"),
        "prey_speed": Parameter(120.0, SPEEDS, "A prey's top speed, px/s", "Prey"),
        "prey_turn": Parameter(460.0, TURNS, "A prey's turn, degrees a second", "Prey"),
        "prey_sight": Parameter(200.0, SIGHTS, "How far a prey sees, px", "Prey"),
    }
    measures: ClassVar = {"prey": {"deaths": "per minute"}, "hunter": {"catches": "per minute"}}
    baselines: ClassVar = {
        "prey": {"flee": flee, "sidestep": sidestep, "still": still},
        "hunter": {"lead": lead, "chase": chase, "still": still},
    }
    goals: ClassVar = {"hunter": ("Catch 8 prey", 8), "prey": ("Survive for 20 s. Walls kill too", 20)}

    def start(self) -> None:
        self.is_hunter = self.is_a("hunter")
        self.on_change()
        self.position = self.free_places(self.count)
        self.heading = self.rng.uniform(0, 360, self.count)
        self.caught_at, self.grazed_at = np.full(self.count, -np.inf), np.full(self.count, -np.inf)
        self.trail = np.repeat(self.position[None], TRAIL_POINTS, axis=0)
        self.born(~self.is_hunter)

    def on_change(self) -> None:
        self.speed, self.turn, self.sight = (
            np.where(self.is_hunter, self.parameters[f"hunter_{name}"], self.parameters[f"prey_{name}"])
            for name in ("speed", "turn", "sight")
        )

    def born(self, who: NDArray[np.bool_]) -> None:
        """A new hunter stays where the old one was. A new prey gets the safest of four random places."""
        prey = np.flatnonzero(who & ~self.is_hunter)
        places = self.free_places(4 * len(prey))
        gaps = distance_to_nearest(places, self.position[self.is_hunter]).reshape(-1, 4)
        self.position[prey] = self.trail[:, prey] = places[4 * np.arange(len(prey)) + gaps.argmax(axis=1)]
        self.velocity[prey], self.grazed_at[prey] = 0, -np.inf

    def sense(self) -> Array:
        is_hunter, column = self.is_hunter, self.is_hunter[:, None]
        hunter = self.nearest(is_hunter, self.sight, walls_hide=True)
        prey = self.nearest(~is_hunter, self.sight, walls_hide=True)
        reach = self.parameters["hunter_reach"]
        self.grazed_at[hunter.distance < reach + NEAR_MISS] = self.time
        self.in_reach = np.where(is_hunter & (prey.distance < reach), prey.index, -1)  # for the next step

        enemy = np.where(column, prey.senses, hunter.senses)
        friend = np.where(column, hunter.senses, prey.senses)
        its_velocity = self.velocity.take(np.where(is_hunter, prey.index, hunter.index), axis=0)
        left, right = self.whiskers(WHISKERS, WHISKER_REACH).T
        speed, wall = np.hypot(*self.velocity.T) / self.speed, np.maximum(left, right)
        senses: list[ArrayLike] = [  # Each input is a row here, as rows are quicker to join than columns.
            enemy.T,
            self.in_own_frame(its_velocity).T * ((enemy[:, 2] > 0) * (LOW_GAIN / USUAL_SPEED)),
            friend.T[:2] * (LOW_GAIN * friend[:, 2]),
            (LOW_GAIN * speed, np.copysign(HIGH_GAIN * wall, right - left)),
        ]
        return np.concatenate(senses).T

    def step(self, outputs: Array) -> Array:
        is_awake = self.time - self.caught_at > REST
        catches, dies = np.zeros((2, self.count), bool)
        for hunter in (is_awake & (self.in_reach >= 0)).nonzero()[0]:
            if not dies[prey := self.in_reach[hunter]]:  # Otherwise another hunter has caught it first.
                catches[hunter] = dies[prey] = True
                self.caught_at[hunter] = self.time
        if round(self.time / self.dt) % TRAIL_TICKS == 0:
            self.trail = np.concatenate([self.position[None], self.trail[:-1]])
        dies |= self.fly(outputs, self.speed * is_awake, self.turn) & ~self.is_hunter
        self.crash(dies)
        self.measure("deaths", dies)
        self.measure("catches", catches)
        return np.where(self.is_hunter, catches, self.dt)

    def player(self, push: Array, me: int) -> tuple[float, float]:
        """Turn to where the keys point. With none down, a hunter stops, but a prey flies straight on."""
        if not push.any():
            return 0, -1 if self.is_hunter[me] else 1
        ahead, right = self.in_own_frame(push)[me]
        off_course = np.arctan2(right, ahead)
        return np.degrees(off_course) / (self.turn[me] * self.dt), 1 - self.is_hunter[me] * off_course**2 / 3

    def draw(self, pen: Pen) -> None:
        is_hunter, is_prey = self.is_hunter, ~self.is_hunter
        trails = np.concatenate([self.position[None], self.trail]).swapaxes(0, 1)
        pen.trail(trails[is_prey], PREY_COLOUR)
        pen.trail(trails[is_hunter], HUNTER_COLOUR)

        since = (self.time - self.grazed_at) / FLASH
        missed = is_prey & (since > 0) & (since < 1)
        pen.ring(self.position[missed], 12 + 22 * since[missed] ** 0.5, MISS_COLOUR, 1 - since[missed])
        since = (self.time - self.caught_at) / FLASH
        fed = since < 1
        for size in (40, 64):
            pen.ring(self.position[fed], 14 + size * since[fed] ** 0.5, HUNTER_COLOUR, 1 - since[fed] ** 2)

        is_resting = self.time - self.caught_at <= REST
        pen.craft(is_prey, PREY_OUTLINE, PREY_COLOUR)
        pen.craft(is_hunter & ~is_resting, HUNTER_OUTLINE, HUNTER_COLOUR)
        pen.craft(is_resting, HUNTER_OUTLINE, (255, 230, 160))
