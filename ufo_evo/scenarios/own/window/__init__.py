"""What a user's world adds to the window: a bar of tools, and tabs for its parameters and its instincts."""

from ufo_evo.scenarios.own.scenario import Own
from ufo_evo.scenarios.own.window.instincts_tab import InstinctsTab
from ufo_evo.scenarios.own.window.observer import Observer
from ufo_evo.scenarios.own.window.run_tab import RunTab
from ufo_evo.scenarios.own.window.toolbox import Toolbox
from ufo_evo.scenarios.own.window.world_tab import WorldTab
from ufo_evo.ui.gui import Gui
from ufo_evo.ui.modes.base import Action, Extras, Input, Stack
from ufo_evo.ui.views.view import View

WELCOME = "Pick a tool above the arena and use it on the fleet, or open the World tab. + speeds evolution up."


def extras_for(stack: Stack) -> Extras:
    world = stack.state.run.world
    return OwnExtras(stack, world) if isinstance(world, Own) else Extras()


class OwnExtras(Extras):
    def __init__(self, stack: Stack, world: Own) -> None:
        """Under CMA-ES nothing can be changed, since it does not learn from the flight that is shown."""
        state, rules = stack.state, world.rules
        self.stack, self.observer = stack, Observer(state, world)
        self.toolbox = Toolbox(state, world) if rules.tools and not state.session.search else None
        self.draw_bar = self.toolbox.draw_bar if self.toolbox else None
        self.draw_score = RunTab(state, self.observer).draw if rules.causes else None
        self._tabs: dict[str, WorldTab | InstinctsTab] = {}
        if (world_tab := WorldTab(state, self.observer)).has_controls and not state.session.search:
            self._tabs["World"] = world_tab
        if rules.instincts:
            self._tabs["Instincts"] = instincts_tab = InstinctsTab(state, self.observer)
            self.draw_brain = instincts_tab.draw_followed
        self.tabs = {name: tab.draw for name, tab in self._tabs.items()}

    def wants(self, given: Input) -> bool:
        if given.kind == "scroll":
            return self.stack.top.tab in self._tabs
        return bool(self.toolbox and self.toolbox.wants(given))

    def handle(self, given: Input) -> str | None:
        if given.kind == "scroll":
            self._tabs[self.stack.top.tab or ""].scroll.first -= int(given.value)
            return None
        return self.toolbox.handle(given) if self.toolbox else None

    def actions(self) -> dict[str, Action]:
        return self.toolbox.actions() if self.toolbox else {}

    def draw_arena(self, gui: Gui, view: View) -> None:
        state = self.stack.state
        self.observer.update()
        if self.toolbox:
            self.toolbox.draw_pointer(gui, view)
        if self.toolbox and state.session.scenario not in state.greeted:
            state.greeted.add(state.session.scenario)
            if not state.notice.is_urgent and not state.run.first_settings.changes:
                state.notify(getattr(state.run.settings, "question", "") or WELCOME)
