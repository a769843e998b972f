"""Flying a saucer among a copy of the fleet. Nobody evolves there, and the run waits."""

import numpy as np
from pygame import Rect

from ufo_evo.evolution.pool import Individual
from ufo_evo.ui.figures import measure_text
from ufo_evo.ui.gui import Column, Gui
from ufo_evo.ui.modes.base import Action, Stack, WorldMode
from ufo_evo.ui.player import Controls
from ufo_evo.ui.theme import TEXT, YELLOW
from ufo_evo.ui.views.view import view_class, view_of


def enter(stack: Stack) -> str:
    if not (kind := view_class(stack.state.run.scenario).controls):
        return f"There is no saucer to fly in {stack.state.session.scenario}"
    stack.open(Flying(stack, kind))
    return f"Your saucer is marked 'you': {kind.how}"


class Flying(WorldMode):
    controls: Controls

    def __init__(self, stack: Stack, kind: type[Controls]) -> None:
        """The player gets one more slot, after the fleet's, and an empty brain."""
        super().__init__(stack)
        world, slot = self.state.run.world.twin(), len(self.state.run.fleet)
        world.use(world.fleet.take([*range(slot), 0]))
        world.fleet.put(slot, Individual(np.zeros(world.topology.size, np.float32)))
        world.spawn(slot)
        self.world, self.controls, self.view = world, kind(world, slot), view_of(world)
        self._at_take_off = world.fleet.counters + world.fleet.past_counters
        camera, self.view.player = self.view.camera, slot
        camera.viewport = self.state.camera.viewport
        camera.zoom = max(self.controls.least_scale / camera.scale, self.state.camera.zoom)

    def advance(self, ticks: int) -> None:
        for _ in self.world.fly(ticks, steer=self.controls.steer):
            self.view.note_deaths(self.world.dead_slots())
            if how := self.world.ending(self.controls.slot):
                age = self.world.fleet[self.controls.slot].age
                self.state.notify(f"Your saucer {how} after {age:,.1f} s. The new one is marked 'you'")

    def counts(self) -> tuple[dict[str, float], dict[str, float]]:
        """The player's and the fleet's, both since take-off."""
        gained = self.world.fleet.counters + self.world.fleet.past_counters - self._at_take_off
        own, others = map(self.world.counts, (gained[:, -1], gained[:, :-1].sum(axis=1)))
        return own | self.controls.own_counts(), others

    def actions(self) -> dict[str, Action]:
        return super().actions() | {"F": Action("Fly", "Land", self.leave, is_lit=True)}

    def draw_arena(self, gui: Gui, arena: Rect, now: float) -> None:
        self.view.camera.look_at(self.world.fleet.position[:, self.controls.slot])
        self.view.draw(gui, arena, now)

    def draw_panel(self, column: Column) -> None:
        column.gui.text("Flying", 20, TEXT, True, midleft=column.take(44).midleft)
        column.row("Since take-off", "You", f"All {self.controls.slot:,}", colour=YELLOW)
        both = self.counts()
        for measure in self.world.measures:
            column.row(measure.label, *(measure_text(self.world, measure, counts) for counts in both))
        column.take(10)
        column.paragraph(
            "The others keep the brains that they had as you took off. The run waits until you land."
        )
