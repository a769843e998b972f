"""The player's controls, and their saucer: a guest seat in the fleet, which never enters the pool."""

from cmath import phase
from math import degrees

import numpy as np

from ufo_evo.runs.live import LiveRun
from ufo_evo.scenarios.arena import ArenaSettings
from ufo_evo.scenarios.base import Scenario
from ufo_evo.scenarios.course import Course
from ufo_evo.scenarios.crowd import Crowd
from ufo_evo.scenarios.own.scenario import Own
from ufo_evo.scenarios.traffic import Traffic
from ufo_evo.sim.fleet import Doubles
from ufo_evo.ui.figures import Counts, fate_text

EASE = 4.0  # px/s for each px from the pointer, so that the saucer settles on it
KEY_TURN = 200  # degrees a second, at most: a brain can turn faster than fingers can follow
COASTING, FULL_THROTTLE_AT = -0.2, 20  # a throttle; and radii between the craft and the pointer
FULL_PUSH_AT, ARRIVED_AT = 4, 0.6  # radii between the pointer and a UFO of an own world; and a share of that
CHARGE = 1.5  # the player's top speed in a crowd, over a middling agent's
LEAST_RADIUS = 9  # px on the screen; on a large map, taking off zooms in to this


class PlayerControls:
    """Turns keys, pointer or gamepad into the wish of a seat. A subclass narrows the type of `world`."""

    world: Scenario
    how = "steer with the arrow keys, or lead it with the mouse"

    def __init__(self, world: Scenario, seat: int) -> None:
        self.world, self.seat = world, seat
        self.pushes: set[tuple[int, int]] = set()
        """The direction of each arrow key that is down."""
        self.target: Doubles | None = None
        """Where the pointer is in the world, if it moved more recently than an arrow key."""
        self._stick = np.zeros(2)

    def take_over(self, last: "PlayerControls") -> None:
        self.pushes, self._stick = last.pushes, last._stick

    def tilt(self, axis: int, amount: float) -> None:
        """A gamepad's stick has moved along x or y, to `amount` from -1 to 1."""
        self._stick[axis] = amount
        if amount:
            self.target = None

    @property
    def is_in_use(self) -> bool:
        return self.target is not None or bool(self._push.any())

    def steer(self) -> None:
        """Sets the seat's wish. Call it before each tick."""
        self.world.fleet.wish[:, self.seat] = self.wish()

    @property
    def top_speed(self) -> float:
        return ArenaSettings.of(self.world.settings).max_speed

    def wish(self) -> Doubles:
        if self.target is None:
            return self._push * self.top_speed
        wish = (self.target - self.world.fleet.position[:, self.seat]) * self._ease
        return wish * self.top_speed / max(np.abs(wish).max(), self.top_speed)

    @property
    def _push(self) -> Doubles:
        return (np.sum([(0, 0), *self.pushes], axis=0) + self._stick).clip(-1, 1)

    @property
    def _ease(self) -> float:
        return min(EASE, self.world.settings.tick_rate / 2)  # or a long tick would overshoot


class TrafficControls(PlayerControls):
    world: Traffic

    def wish(self) -> Doubles:
        """Traffic's walls stop nobody, so brake in time: the saucer may scrape a wall, but not pass it."""
        fleet, s, wish = self.world.fleet, self.world.settings, super().wish()
        position, velocity = fleet.position[:, self.seat], fleet.velocity[:, self.seat]
        room = np.array([position, self.world.size - position]) - s.radius / 2  # (back or forth, axis)
        back, forth = np.minimum(room * self._ease, np.sqrt(np.abs(room) * s.max_acceleration))
        # Both axes share one engine. If braking takes half of it, nothing is spent on turning.
        braking = np.abs(velocity - velocity.clip(-back, forth)) * s.tick_rate > s.max_acceleration / 2
        if braking.any():
            wish = velocity.astype(float)
        return wish.clip(-back, forth)


class CrowdControls(PlayerControls):
    world: Crowd

    def steer(self) -> None:
        self.world.fleet.agents[self.seat].piloted = True
        super().steer()

    @property
    def top_speed(self) -> float:
        return float(self.world.fleet.agents[self.seat].top_speed)


class CourseControls(PlayerControls):
    world: Course
    how = "left and right turn, up is fast and down stops; or lead it with the mouse"

    def wish(self) -> Doubles:
        s, fleet = self.world.settings, self.world.fleet
        if self.target is None:
            turn, throttle = -self._push[0] * KEY_TURN / s.tick_rate, -self._push[1] or COASTING
        else:
            way = complex(*self.target - fleet.position[:, self.seat])
            turn = (-degrees(phase(way)) - fleet.heading[self.seat] + 180) % 360 - 180
            throttle = 2 * abs(way) / (FULL_THROTTLE_AT * s.radius) - 1
        return np.array([turn / max(s.turn, 1e-9), throttle]).clip(-1, 1)


class OwnControls(PlayerControls):
    world: Own

    def steer(self) -> None:
        push, reach = self._push, FULL_PUSH_AT * self.world.scene.radius
        if self.target is not None:
            push = (self.target - self.world.fleet.position[:, self.seat]) / reach
            if np.hypot(*push) < ARRIVED_AT:  # or it would circle a pointer that nobody holds
                self.target = None
        self.world.steer_by_hand(self.seat, push / max(np.hypot(*push), 1))


class Player:
    world: Scenario
    greeting = f"Your saucer is marked 'you': {PlayerControls.how}"

    def __init__(self, run: LiveRun, controls: type[PlayerControls]) -> None:
        self.run, self.world = run, run.world
        self.seat = run.admit_guest()
        self.player_controls = controls(run.world, self.seat)
        self._fleet_before = run.totals()
        run.log_event("the player took off")

    def land(self) -> None:
        self.run.dismiss_guest()
        self.run.log_event("the player landed")

    @property
    def least_scale(self) -> float:
        """The least zoom that is needed to fly, in window pixels per world pixel."""
        return 0.0

    def advance(self, last_generation: int | None) -> None:
        """One tick."""
        self.player_controls.steer()
        self.run.advance(1, last_generation)

    def death_notice(self) -> str:
        """Call it on the tick on which the saucer dies, before the next takes its seat."""
        ufo = self.run.fleet[self.seat]
        return f"You died after {ufo.age:,.1f} s: {fate_text(ufo)}. Your new saucer is marked 'you'"

    def counts(self) -> tuple[Counts, Counts]:
        """The player's tallies and the fleet's, both since take-off."""
        own, fleet = self.run.fleet.totals(slice(self.seat, None)), self.run.totals() - self._fleet_before
        return self.run.world.counts(own), self.run.world.counts(fleet)


class CrowdPlayer(Player):
    """It is faster than the crowd and does not yield. Only walls stop it."""

    world: Crowd
    greeting = f"{Player.greeting}. It is for the crowd to get out of your way"

    def __init__(self, run: LiveRun, controls: type[PlayerControls]) -> None:
        super().__init__(run, controls)
        self.world.fleet.agents[self.seat].top_speed = CHARGE * self.world.settings.max_speed
        run.fleet.tally[:, self.seat] = 0  # to appear at its goal is no delivery
        self._touches, self._touching = 0, np.zeros(self.seat, bool)

    @property
    def least_scale(self) -> float:
        return LEAST_RADIUS / self.world.settings.radius

    def advance(self, last_generation: int | None) -> None:
        super().advance(last_generation)
        position, agents = self.world.fleet.position, self.world.fleet.agents
        distance = np.hypot(*(position[:, :-1] - position[:, -1:]))
        touching = agents["touched"][:-1] & (distance < agents["radius"][:-1] + agents["radius"][-1])
        self._touches += int(np.count_nonzero(touching & ~self._touching))
        self._touching = touching

    def counts(self) -> tuple[Counts, Counts]:
        """Uses its own count of touches, which the world gives to the one touched. It is never stuck."""
        own, fleet = super().counts()
        return {**own, "touches": self._touches, "stuck": 0}, fleet
