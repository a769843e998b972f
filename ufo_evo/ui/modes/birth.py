"""Under the arena: how the followed UFO was made, from the pool to the child."""

from functools import partial

import numpy as np
from pygame import Rect

from ufo_evo.evolution.births import LARGEST_FLEET
from ufo_evo.evolution.pool import Individual
from ufo_evo.sim.fleet import MUTATED, SERIAL
from ufo_evo.ui.gui import Button, Column, Gui
from ufo_evo.ui.modes import following
from ufo_evo.ui.modes.base import Action, Input, Mode, Stack
from ufo_evo.ui.panels.birth import BirthSteps, Strips
from ufo_evo.ui.state.shown import State
from ufo_evo.ui.theme import EDGE, PANEL, TEXT, YELLOW

STEPS = ("Mating pool", "Selection", "Crossover", "Mutation", "The child")
HEIGHT, WORDS = 372, 0.36  # Its height in points, and the share of its width that the words take.
ROWS = (82, 84, 58, 58, 44)  # points, for each of STEPS


def enter(stack: Stack) -> str:
    """Shows the birth of the followed UFO, or else of the newest."""
    if is_new := not isinstance(stack.top, following.Following):
        following.enter(stack, int(stack.state.run.fleet.pedigree[SERIAL].argmax()))
    stack.push(BirthMode(stack, is_new))
    return "How this UFO was made"


class BirthMode(Mode):
    below: following.Following
    covered, redraw_seconds = HEIGHT, 0

    def __init__(self, stack: Stack, chose_the_child: bool) -> None:
        super().__init__(stack)
        self._chose_the_child, self._pacer = chose_the_child, self.state.pacer
        self.step = 1 if self._pacer.paused else len(STEPS)
        """How many of STEPS are shown while the run is paused."""
        self._awaited: tuple[int, bool] | None = None
        """The run pauses at the first child after this serial number; if the flag is set, at a mutant."""

    def leave(self) -> str:
        self.stack.close_above(self.below.below if self._chose_the_child else self.below)
        return "Birth is closed"

    def advance(self, ticks: int) -> None:
        while self._awaited and ticks:
            super().advance(1)
            (serials, are_mutants), ticks = self.state.run.fleet.pedigree[[SERIAL, MUTATED]], ticks - 1
            if len(slots := np.flatnonzero((serials > self._awaited[0]) & (are_mutants >= self._awaited[1]))):
                self.below.follow(slots.item(0))
                return self._pause_at(1)
        return super().advance(ticks)

    def handle(self, given: Input) -> str | None:
        if given.kind == "click":
            self._awaited = None
        return super().handle(given)

    def actions(self) -> dict[str, Action]:
        actions = super().actions()
        step = actions["."]._replace(help="The next step of the birth", act=self._step_on)
        return actions | {"G": actions["G"]._replace(act=self.leave), ".": step}

    def _pause_at(self, step: int) -> None:
        self._pacer.paused, self.step, self._awaited = True, max(step, 1), None
        self.state.dismiss_notice()

    def _step_on(self) -> str | None:
        """After the last step comes the next birth."""
        if self._pacer.paused and (self.step == len(STEPS) or not self.below.follower.birth):
            return self._await_birth()
        self._pause_at(self.step + 1 if self._pacer.paused else 1)
        return None

    def _await_birth(self, mutant: bool = False) -> str:
        if self.state.run.settings.frozen:
            return (
                "Nobody is born under CMA-ES"
                if self.state.session.search
                else "Evolution is off: E turns it on"
            )
        self._awaited, self._pacer.paused = (self.state.run.ga.births, mutant), False
        return f"Running until the next {'mutant' if mutant else 'birth'}"

    def draw_arena(self, gui: Gui, arena: Rect, now: float) -> None:
        rect = arena.move_to(height=gui.px(HEIGHT)).move_to(bottom=arena.bottom)
        super().draw_arena(gui, arena.move_to(height=arena.height - rect.height), now)
        child, birth = self.below.follower.scene.fleet.individual(0, 0), self.below.follower.birth
        shown = self.step if self._pacer.paused else len(STEPS)
        gui.surface.fill(PANEL, rect)
        gui.surface.fill(EDGE, rect.move_to(height=1))
        column = Column(gui, rect.inflate(-gui.px(24), -gui.px(10)))
        self._draw_head(gui, column.take(34), child, shown if birth else 0)
        if not birth:
            column.paragraph(_why_no_birth(self.state, child), TEXT, 13)
            return Strips(gui, child.genome).draw(column.take(44), child.genome, f"#{child.serial}", TEXT)
        steps = BirthSteps(gui, birth, child, self.state.run.scenario.fitness_unit, shown)
        parts = steps.pool, steps.selection, steps.crossover, steps.mutation, steps.result
        for number, (title, points, draw) in enumerate(zip(STEPS, ROWS, parts, strict=True), 1):
            row = column.take(points)
            words = Column(gui, row.move_to(width=WORDS * row.width - gui.px(12)))
            colour = EDGE if number > shown else YELLOW if number == shown and self._pacer.paused else TEXT
            gui.text(f"{number}  {title}", 13, colour, True, topleft=words.take(17).topleft)
            if number <= shown:
                picture = row.move_to(width=(1 - WORDS) * row.width).move_to(right=row.right)
                words.paragraph(draw(picture), size=11)

    def _draw_head(self, gui: Gui, row: Rect, child: Individual, shown: int) -> None:
        """`shown` is the number of steps on the screen."""
        s, is_paused = self.state.run.settings, self._pacer.paused
        is_last = not shown or (is_paused and shown == len(STEPS))
        onward = "Next birth" if is_last else "Next step" if is_paused else "Step by step"
        buttons: list[Button] = [("G", "Close", self.leave), (".", onward, self._step_on)]
        if shown:
            buttons.append(("", "Back", partial(self._pause_at, shown - 1)))
        if s.mutation != "none" and 0 < s.mutation_chance < 1:
            buttons.append(("", "Next mutant", partial(self._await_birth, mutant=True)))
        room = gui.buttons_at_right(row.move_to(height=gui.px(24)), buttons, "birth {}") - row.left
        gui.text(
            f"How #{child.serial} was made", 15, TEXT, True, room, midleft=(row.left, row.top + gui.px(12))
        )


def _why_no_birth(state: State, child: Individual) -> str:
    if any(child.parents):
        if state.run.settings.population > LARGEST_FLEET:
            return f"Births are recorded only in a fleet of up to {LARGEST_FLEET:,}."
        return "It was born before this run was opened here, so its birth was not recorded."
    if state.session.search:
        return "It has no parents: it is a copy of the best brain that CMA-ES has found so far."
    if np.all(child.genome == state.run.ga.founder):
        return "It has no parents: it is a copy of the brain that this run was given."
    why = "selection is none" if state.run.settings.selection == "none" else "the pool had no parents yet"
    return f"It has no parents, because {why}: each of its {len(child.genome):,} genes was drawn at random."
