"""A Gymnasium task: its own picture of one episode, above a bar for the reward of each."""

import atexit
from functools import cache
from typing import Any

import numpy as np
import pygame
from pygame import Rect

from ufo_evo.errors import InputError
from ufo_evo.scenario import Scenario
from ufo_evo.scenarios.gym.task import Episode, Task
from ufo_evo.scenarios.gym.world import Gym
from ufo_evo.scenarios.own.scene import FLYING
from ufo_evo.ui.camera import Camera, Point
from ufo_evo.ui.figures import brief
from ufo_evo.ui.follower import Fact, Follower
from ufo_evo.ui.gui import Gui
from ufo_evo.ui.theme import DIM, EDGE, SKY, VOID, YELLOW
from ufo_evo.ui.views.view import View


@cache
def _rendering_env(task: Task) -> Any:
    """The one environment that draws. Closing it quits pygame, so that waits for the program's end."""
    env = task.make(render_mode="rgb_array")
    atexit.register(env.close)
    return env


class GymFollower(Follower):
    scene: Gym
    has_field = False

    def facts(self) -> list[Fact]:
        steps = f"{len(self.scene.episodes[0].past):,}"
        return [Fact("State", self.outcome or "playing", bool(self.outcome)), Fact("Steps", steps)]


class GymView(View):
    world: Gym
    follower = GymFollower
    legend = (
        "Each UFO plays an episode by itself, and a bar shows its reward: blue while it plays, and yellow "
        "for the one in the picture. Click a bar to watch that one."
    )

    def __init__(self, world: Scenario, camera: Camera) -> None:
        super().__init__(world, camera)
        threshold = world.threshold
        self.goal = "Earn the most reward" if threshold is None else f"Reach a mean reward of {threshold:g}"
        self._bars = Rect()
        self._replay, self._serial = Episode(self.world.task, -1, 0), 0
        """The episode in the picture, and whose it is."""
        self._picture: pygame.Surface | None = None
        self._trouble = "" if self.world.task.has_picture else "This task has no picture"

    def note_deaths(self, slots: list[int]) -> None:
        pass

    def slot_at(self, point: Point, world: Scenario) -> int | None:
        if not self._bars.collidepoint(point):
            return None
        return int((point[0] - self._bars.left) * len(world.fleet) / self._bars.width)

    def draw(self, gui: Gui, viewport: Rect, now: float) -> None:
        self.camera.viewport = viewport
        gui.surface.fill(VOID, viewport)
        room = viewport.inflate(-gui.px(32), -gui.px(32))
        self._bars = room.move_to(height=gui.px(64), bottom=room.bottom - gui.px(30))  # above the notices
        self._bars.inflate_ip(-gui.px(40), 0)  # for the labels
        room.height = self._bars.top - gui.px(34) - room.top
        world = self.inspected if isinstance(self.inspected, Gym) else self.world
        slot = 0 if world is self.inspected else self._slot_to_show()
        fleet, episode = world.fleet, world.episodes[slot]
        self._paint(world, slot)
        if self._picture and not self._trouble:
            frame = self._picture.get_rect().fit(room)
            gui.surface.blit(pygame.transform.smoothscale(self._picture, frame.size), frame)
        else:
            gui.text(self._trouble, 13, DIM, room=room.width, center=room.center)
        steps, reward = len(episode.past), brief(fleet.fitness[slot])
        words = f"UFO #{fleet.pedigree[0, slot]}: step {steps:,}, reward {reward}"
        line = room.bottom + gui.px(18)
        gui.text(words, 13, YELLOW, True, midleft=(room.left, line))
        gui.text("Each UFO's reward so far", 11, DIM, midright=(room.right, line))
        self._draw_bars(gui)

    def _slot_to_show(self) -> int:
        """Stays with one episode to its end, then takes the eldest brain: the last generation's winner."""
        fleet = self.world.fleet
        playing = np.flatnonzero(fleet.end == FLYING)
        shown = [slot for slot in playing.tolist() if self._is_shown(self.world, slot)]
        return shown[0] if shown else int(min(playing, key=lambda slot: fleet.pedigree[0, slot], default=0))

    def _is_shown(self, world: Gym, slot: int) -> bool:
        episode = world.episodes[slot]
        is_same = (episode.seed, world.fleet.pedigree[0, slot]) == (self._replay.seed, self._serial)
        return is_same and len(episode.past) >= len(self._replay.past)

    def _paint(self, world: Gym, slot: int) -> None:
        """Replays a slot's episode in an environment that draws, so that watching cannot change the run."""
        task, episode, is_shown = world.task, world.episodes[slot], self._is_shown(world, slot)
        if self._trouble or (is_shown and len(episode.past) == len(self._replay.past)):
            return
        try:
            with task.reporting("there is no picture"):
                if not is_shown:
                    self._replay, self._serial = episode.copy(0), world.fleet.pedigree.item(0, slot)
                    self._replay.start(_rendering_env(task))
                for outputs in episode.past[len(self._replay.past) :]:
                    self._replay.step(outputs)
                self._picture = pygame.surfarray.make_surface(self._replay.env.render().swapaxes(0, 1))
        except InputError as error:
            self._trouble = str(error)

    def _draw_bars(self, gui: Gui) -> None:
        fleet, area = self.world.fleet, self._bars
        marks = [0, self.world.threshold or 0]
        low, high = min(fleet.fitness.min(), *marks), max(fleet.fitness.max(), *marks)
        span = low, max(high, low + 1e-9)
        zero, goal, *ends = np.interp([*marks, *fleet.fitness], span, (area.bottom, area.top))
        pitch = area.width / len(fleet)
        for slot, end in enumerate(ends):
            is_shown = fleet.pedigree[0, slot] == self._serial
            colour = YELLOW if is_shown else SKY if fleet.end[slot] == FLYING else EDGE
            bar = area.left + slot * pitch, min(zero, end), max(0.8 * pitch, 1), max(abs(end - zero), 2)
            gui.surface.fill(colour, bar)
        for y, words in ((zero, "0"), (goal, "goal"))[: 1 + bool(self.world.threshold)]:
            gui.surface.fill(DIM, (area.left, y, area.width, 1))
            gui.text(words, 10, DIM, midright=(area.left - gui.px(5), y))


VIEW = GymView
