"""A scenario as a PettingZoo `ParallelEnv`: one step is one tick of its own kernel."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import ArrayLike, NDArray
from pettingzoo import ParallelEnv

from ufo_evo.analysis.evaluate import Exam
from ufo_evo.errors import InputError
from ufo_evo.network import Floats
from ufo_evo.registry import SCENARIOS, part_of, scenario_named
from ufo_evo.seeds import Purpose, stream
from ufo_evo.sim.fleet import Ints
from ufo_evo.store.brain import BrainLike
from ufo_evo.store.config import Setup, make_setup
from ufo_evo.world.interface import Interface

if TYPE_CHECKING:  # pygame is loaded only to render
    from ufo_evo.ui.views.view import View

PICTURE_WIDTH = 960
EPISODE_SECONDS = 20
Observations = dict[str, Floats]
Infos = dict[str, dict[str, int]]


class FleetEnv(ParallelEnv):  # type: ignore[misc]
    metadata: ClassVar = {"name": "ufo_evo_v0", "render_modes": ["rgb_array"], "is_parallelizable": True}

    def __init__(self, setup: Setup, render_mode: str | None = None) -> None:
        scenario = setup.settings.scenario
        if not (part := part_of(scenario_named(scenario), "interface")):
            able = ", ".join(name for name in SCENARIOS if part_of(scenario_named(name), "interface"))
            raise InputError(f"parallel_env: scenario cannot be {scenario!r}; use one of {able}")
        if render_mode not in (None, "rgb_array"):
            raise InputError(
                f'parallel_env: render_mode cannot be {render_mode!r:.40}; use "rgb_array" or None'
            )
        settings = setup.seeded().settings
        self._exam = Exam.of(
            settings.replace(seconds=EPISODE_SECONDS) if settings.seconds is None else settings
        )
        self._seed, self._episodes = self._exam.settings.seed, 0
        self._interface_class: type[Interface] = part.INTERFACE
        self.render_mode = render_mode
        self.metadata = self.metadata | {"render_fps": setup.settings.tick_rate}  # type: ignore[misc]
        self._begin(0)
        self.possible_agents = _names(self._interface.possible_slots)
        if not self.possible_agents:
            raise InputError("parallel_env: no agent yields, so there is none to fly; lower unyielding")
        self.agents: list[str] = []
        limit, shape = self._interface.limit, (self._interface.size,)
        self.observation_spaces = {agent: Box(-limit, limit, shape) for agent in self.possible_agents}
        self.action_spaces = {agent: Box(-1, 1, (2,)) for agent in self.possible_agents}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_view": None}  # pygame's objects cannot be copied; `render` makes another

    def observation_space(self, agent: str) -> Box:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Box:
        return self.action_spaces[agent]

    def _begin(self, episode: int, purpose: Purpose = Purpose.WORLD) -> None:
        scenario, settings = self._exam.scenario, self._exam.settings
        rng = stream(self._seed, purpose, episode)
        self._world = scenario(scenario.exam(settings, rng) if purpose == Purpose.EXAM else settings, rng)
        self._interface = self._interface_class(self._world)
        self._ticks = 0
        self._view: View | None = None

    def reset(
        self, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[Observations, Infos]:
        """With `options={"exam": True}`, the episodes of a seed are its trials in `evaluate`."""
        if seed is not None:
            plain = int(seed) if isinstance(seed, np.number | float) else seed
            self._seed, self._episodes = self._exam.settings.replace("reset", seed=plain).seed, 0
        self._begin(self._episodes, Purpose.EXAM if (options or {}).get("exam") else Purpose.WORLD)
        self._episodes += 1
        self.agents = _names(self._interface.slots)
        return self._observations(), {agent: {} for agent in self.agents}

    def step(
        self, actions: Mapping[str, ArrayLike]
    ) -> tuple[Observations, dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        if not self.agents:
            raise InputError("step: no episode is running; call reset first")
        world, fleet, agents = self._world, self._world.fleet, self.agents
        slots = self._interface.slots
        self._interface.ask(self._checked(actions))
        counters, fitness = fleet.counters.copy(), fleet.fitness.copy()
        for done in world.fly(1):
            self._ticks += done
            events = dict(zip(fleet.counter_names, fleet.counters - counters, strict=True))
            rewards = self._interface.rewards(events | {"fitness": fleet.fitness - fitness})[slots]
            if self._view:
                self._view.note_deaths(world.dead_slots())
        counted = {name: events[name][slots].astype(int).tolist() for name in self._interface.counted}
        infos = {agent: {name: counted[name][k] for name in counted} for k, agent in enumerate(agents)}
        over = self._ticks >= self._exam.ticks
        self.agents = [] if over else agents
        reward_of = dict(zip(agents, rewards.tolist(), strict=True))
        terminated, truncated = dict.fromkeys(agents, False), dict.fromkeys(agents, over)
        return self._observations(), reward_of, terminated, truncated, infos

    def _checked(self, actions: Mapping[str, ArrayLike]) -> Floats:
        try:
            wishes = np.array([actions[agent] for agent in self.agents], np.float32)
            if wishes.shape == (len(self.agents), 2) and np.isfinite(wishes).all():
                return wishes.clip(-1, 1)
        except (KeyError, TypeError, ValueError):
            pass
        raise InputError(
            "step: an action is missing or malformed; give each of env.agents two finite numbers"
        )

    def _observations(self) -> Observations:
        return dict(zip(_names(self._interface.slots), self._interface.observations(), strict=True))

    def policy(self, brain: BrainLike) -> Callable[[Floats], Floats]:
        """An evolved brain as a function from one agent's observation to its action."""
        settings = self._exam.settings
        own, (brain,) = make_setup(("policy", {"scenario": settings.scenario, "brain": brain}))
        needs = {key: value for key, value in brain._values.items() if key not in self._interface.adapts_to}
        for key in own.keys_with("flight"):
            if key in needs and getattr(own, key) != getattr(settings, key):
                raise InputError(
                    f"policy: this brain needs {key} = {getattr(own, key)}; pass brain=... to parallel_env"
                )
        world = self._exam.scenario(settings.replace(**needs), stream(0, Purpose.WORLD))
        interface, genome = self._interface_class(world), brain.weights
        return lambda observation: interface.act(genome, observation).clip(-1, 1)

    def scores(self) -> dict[str, float]:
        """The measures of `evaluate`, over this episode so far."""
        return self._world.measure(self._world.counts(self._world.fleet.totals()))

    def render(self) -> NDArray[np.uint8] | None:
        """(height, width, 3) bytes, if `render_mode` is "rgb_array"."""
        if self.render_mode is None:
            return None
        from ufo_evo.ui.film import still
        from ufo_evo.ui.views.view import view_of

        self._view = self._view or view_of(self._world)
        return np.array(still(self._view, PICTURE_WIDTH, self._ticks / self._world.settings.tick_rate))


def _names(slots: Ints) -> list[str]:
    return [f"ufo_{slot}" for slot in slots.tolist()]
