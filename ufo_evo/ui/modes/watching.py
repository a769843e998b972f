"""Watching the run: the mode at the bottom of the stack."""

from functools import partial
from math import inf
from pathlib import Path

from pygame import Rect

from ufo_evo.registry import part_of
from ufo_evo.store.brain import read_brain
from ufo_evo.store.files import CHAMPION
from ufo_evo.ui.camera import Point
from ufo_evo.ui.gui import Act, Column, Gui
from ufo_evo.ui.modes.base import Action, Extras, Input, Stack, WorldMode
from ufo_evo.ui.panels.overview import Overview
from ufo_evo.ui.panels.story import FAMILIES, PAGES, POOL, Story
from ufo_evo.ui.panels.tuning import Tuning
from ufo_evo.ui.state import commands
from ufo_evo.ui.state.shown import CROWDED
from ufo_evo.ui.views.view import view_class, view_of

FASTEST_EFFECTS = 30  # Above this speed, effects are left out, or minutes of deaths would show at once.
GREETINGS = {
    "Run": "The run so far",
    "Tune": "Changes apply at once, and are kept with the run",
    "World": "Changes apply at once. The Run tab shows what the fleet learns from them",
    "Instincts": "What the living fleet does about each kind of thing",
}
OWN_TABS = {"World": ("W", "Change the world as it runs"), "Instincts": ("Y", "See and change the instincts")}


class Watching(WorldMode):
    def __init__(self, stack: Stack) -> None:
        super().__init__(stack)
        self.pacer, self._tab = self.state.pacer, "Run"
        self._overview = Overview(self.state, stack.press, self._pick_family)
        self._tuning = Tuning(self.state, stack.press, stack.display)
        stack.append(self)
        self.state.on_new_run = self._show_run
        self._show_run()

    def _show_run(self) -> None:
        state, stack = self.state, self.stack
        stack.close_above(next((mode for mode in stack[1:] if mode.suits_a_new_run), self))
        self.view = view_of(state.run.world, state.camera)
        part = part_of(state.run.scenario, "window")
        self._extras = part.extras_for(stack) if part else Extras()
        self.story = Story(state, stack.press, partial(stack.opener, "then_and_now"))
        self._panels = {
            "Run": partial(self._overview.draw, own_score=self._extras.draw_score),
            **self._extras.tabs,
            "Tune": self._tuning.draw,
            "Story": self.story.draw,
        }
        self._tab = self._tab if self._tab in self._panels else "Run"
        state.run.on_deaths = lambda slots: stack.top.note_deaths(slots)
        stack.display.window.title = f"ufo_evo: {state.run.settings.scenario}"

    @property
    def tab(self) -> str:
        return self._tab

    @property
    def extras(self) -> Extras:
        return self._extras

    def advance(self, ticks: int) -> None:
        state, run, search = self.state, self.state.run, self.state.session.search
        until = inf if state.last_second is None or search else run.settings.ticks(state.last_second)
        if search:  # It stops by itself.
            is_over = bool(search.ending) and (state.last_second, state.last_generation) != (None, None)
        else:
            is_over = run.ticks >= until or run.generation >= (
                inf if state.last_generation is None else state.last_generation
            )
        if is_over:
            state.running = False
        else:
            run.advance(int(min(ticks, until - run.ticks)), state.last_generation)
        for one in run.species:
            state.births[one.settings.species].forget_all_but(one.fleet.pedigree[0])

    def note_deaths(self, slots: list[int]) -> None:
        if self.pacer.speed <= FASTEST_EFFECTS:
            self.view.note_deaths(slots)

    def handle(self, given: Input) -> str | None:
        if self._extras.wants(given):
            return self._extras.handle(given)
        if given.kind == "click":
            return self._click(given.point)
        if given.kind == "drop":
            return self._drop(given.value)
        if given.kind == "scroll" and self.stack.top.tab == "Story":
            self.story.scroll.first -= 3 * int(given.value)
        return super().handle(given)

    def _click(self, point: Point) -> str | None:
        """Follows the UFO at `point`. A click on empty space stops following, or goes to the scenario."""
        state = self.state
        for run in state.run.species:
            if (slot := self.view.slot_at(point, run.world)) is not None:
                if run is not state.run:
                    state.show_species(run.settings.species)
                return self.stack.opener("following", slot)()
        if self.stack.top is not self:
            self.stack.close_above(self)
        elif changes := self.view.clicked_at(self.view.camera.to_world(point)):
            return commands.change(state, **changes)
        return None

    def _drop(self, path: Path) -> str | None:
        from ufo_evo.maps.formats import is_map_file
        from ufo_evo.ui.state.maps import open_file

        if is_map_file(path):
            return open_file(self.state, path)
        if path.is_dir() and not (path / CHAMPION).exists():
            return self.stack.opener("brain_list", path)()
        if path.is_file() and view_class(scenario := read_brain(path)._scenario).has_game(scenario):
            commands.load_anywhere(self.state, path)
            return self.stack.opener("play")()
        return commands.load(self.state, path)

    def actions(self) -> dict[str, Action]:
        state, view, opener, common = self.state, self.view, self.stack.opener, super().actions()

        def do(command: commands.Command) -> Act:
            return partial(command, state)

        breed = Action("Breed", "Breed the next generation now", do(commands.breed), state.can_breed)
        crowd = Action("", f"Continue with {CROWDED} UFOs, in a new run", do(commands.crowd), state.can_crowd)
        space_breeds, is_bred = state.can_breed and view.space_breeds, not state.session.search
        own = {
            "Space": breed if space_breeds else common["Space"],
            "P": common["P"]._replace(applies=space_breeds),
            "E": Action("", "Evolution on or off", do(commands.toggle_evolution)),
            "S": Action("Save", "Save the top performer's brain", do(commands.save)),
            "L": Action("Load", "Start a new run from the newest saved brain", do(commands.load_newest)),
            "K": Action("Brains", "List brains and runs: load, name, reopen or race", opener("brain_list")),
            "R": Action("Restart", "Save this run and start again", do(commands.restart)),
            "N": breed if state.can_breed and not space_breeds else crowd,
            "B": Action("Back", "Go back to the run that you left", do(commands.back), state.can_go_back),
            "F": Action("Fly", "Fly a saucer among the fleet", opener("flying"), bool(view.controls)),
            "D": Action("Draw", "Draw on the map, or open one", opener("drawing"), state.has_map),
            "M": Action("", "Mend a followed UFO that has failed", do(commands.mend), view.world.has_arena),
            "V": Action("", "Show generation 1 beside this one", opener("then_and_now"), is_bred),
            "T": Action("", "Change evolution as it runs", partial(self._toggle_tab, "Tune")),
            "O": Action("", "List the mating pool", partial(self._toggle_page, POOL)),
            "Q": Action("", "See the families, and a UFO's ancestors", partial(self._toggle_page, FAMILIES)),
            "I": Action("", "Inspect the fittest UFO, or stop following", opener("following")),
            "G": Action("", "See how the followed or the newest UFO was made", opener("birth")),
            "A": Action("", "Show or hide its steering arrows", opener("following"), view.follower.has_field),
            "Esc": Action("Quit", "Save and quit", self.leave),
        }
        for name, (key, about) in OWN_TABS.items():
            if name in self._panels:
                own[key] = Action("", about, partial(self._toggle_tab, name))
        return common | own | self._extras.actions()

    def leave(self) -> None:
        self.state.running = False

    def open_tab(self, name: str) -> str:
        self.stack.close_above(self)
        self._tab = name
        return PAGES[self.story.page] if name == "Story" else GREETINGS[name]

    def _toggle_tab(self, name: str) -> str:
        return self.open_tab("Run" if self.stack.top.tab == name else name)

    def _toggle_page(self, page: str) -> str:
        is_open, self.story.page = self.stack.top.tab == "Story" and self.story.page == page, page
        return self.open_tab("Run" if is_open else "Story")

    def _pick_family(self, family: int) -> str:
        self._tab, self.story.page, self.story.ancestors.family = "Story", FAMILIES, 0
        return self.story.ancestors.mark(family)

    def show_ancestors(self, serial: int) -> str:
        self.open_tab("Story")
        return self.story.show_line(serial)

    def draw_arena(self, gui: Gui, arena: Rect, now: float) -> None:
        state, view = self.state, self.view
        view.lag = (
            0 if view.inspected and not view.senses_glide else self.pacer.lag(state.run.settings.tick_rate)
        )
        view.leader = None if state.shows_clones else state.run.fittest_slot()
        view.marked_family = self.story.marked_family if self.stack.top.tab == "Story" else 0
        view.draw(gui, arena, now)
        self.stack.top.extras.draw_arena(gui, view)

    def draw_panel(self, column: Column) -> None:
        self._panels[self._tab](column)

    def draw_tabs(self, column: Column, lit: str) -> None:
        gui, state, bar = column.gui, self.state, column.take(40)
        tabs, gap = {**dict.fromkeys(self._panels, ""), "Tune": "T", "Story": "Q", "UFO": "I"}, gui.px(3)
        if self._extras.tabs:  # There is no room for the keys then.
            tabs = dict.fromkeys(tabs, "")
        widths = [gui.button_width(name) if self._extras.tabs else 1 for name in tabs]
        left, stretch = float(bar.left), (bar.width + gap) / sum(widths)
        for (name, key), width in zip(tabs.items(), widths, strict=True):
            rect = Rect(left, bar.centery - gui.px(12), width * stretch - gap, gui.px(24))
            act = partial(self.open_tab, name) if name in self._panels else self.stack.opener("following")
            gui.button(name, rect, name, act, key, name == lit)
            left += width * stretch
        if names := state.run.first_settings.evolving_species:
            column.choice("species", names, state.run.settings.species, state.show_species, "Show")
