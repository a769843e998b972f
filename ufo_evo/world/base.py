"""A world: a fleet with its senses, motion and fitness. It knows nothing of evolution, or of who flies it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy, deepcopy
from typing import Any, ClassVar, Self

from numpy.random import Generator

from ufo_evo.network import Floats, Genome, Topology
from ufo_evo.settings import Settings
from ufo_evo.sim.fleet import ALIVE, COLLISION, TIME_UP, WALL, Bodies, Fleet, Lives, begin_life
from ufo_evo.sim.forward import Brains, make_signals, plan_layers
from ufo_evo.world.pen import Pen

WORK_IN_A_SLICE = 40_000_000  # UFOs x weights x ticks: some milliseconds
ENDINGS = {WALL: "hit the wall", COLLISION: "was worn down by collisions", TIME_UP: "ran out of time"}


class World(ABC):
    """A subclass narrows the types of `settings` and `fleet` by declaring them again."""

    fleet_class: ClassVar[type[Fleet]] = Fleet
    inputs: ClassVar[tuple[str, ...]]
    outputs: ClassVar[tuple[str, ...]]
    counter_names: ClassVar[tuple[str, ...]]
    """Names of the rows that the world adds to `Fleet.counters`."""
    exam_seconds: ClassVar[float]
    """The length of a trial in `evaluate`, which is long enough to show what a brain can do."""
    batch: ClassVar[int | None] = None
    """Columns in one batch of the forward pass, if that is not one for each UFO."""

    settings: Settings
    fleet: Fleet
    size: tuple[float, float]
    sight: float = 0.0
    starts_differ: bool = False
    """In a generational world: true if the UFOs of the present flight did not all begin alike."""

    def __init__(self, settings: Settings, rng: Generator) -> None:
        self.rng = rng
        self.topology = self.topology_for(settings)
        self.plan = plan_layers(self.topology)
        self.configure(settings)
        self.use(self.fleet_class(settings.population, self.topology, settings.tick_rate, self.counter_names))
        self.restart()

    @classmethod
    def topology_for(cls, settings: Settings) -> Topology:
        layers = (len(cls.inputs), *settings.hidden, len(cls.outputs))
        return Topology(layers, settings.activation, bias=settings.bias)

    @classmethod
    def inputs_for(cls, values: Mapping[str, Any]) -> tuple[str, ...]:
        """The labels of the inputs, for a brain with these settings."""
        return cls.inputs

    @property
    def species(self) -> Sequence[Self]:
        """The worlds that share this one's arena and clock, each with its own settings, network and fleet.

        This one is among them, and to advance any is to advance all.
        """
        return [self]

    def configure(self, settings: Settings) -> None:
        """Applies `settings`: at the start, after a change and on resuming. A subclass sets `size`."""
        self.settings = settings

    @abstractmethod
    def place(self, slot: int) -> None:
        """Give a newborn its position, energy and first fitness."""

    @abstractmethod
    def advance(self, ticks: int) -> int:
        """Run `ticks` ticks, or fewer if a life ends (see `Fleet.outcome`). Returns the number run."""

    @abstractmethod
    def observe(self) -> None:
        """Sense and think without moving, which fills `Fleet.wish`."""

    @property
    def slice_ticks(self) -> int:
        """The number of ticks that take a few milliseconds to compute."""
        return max(WORK_IN_A_SLICE // (len(self.fleet) * max(self.topology.size, 200)), 1)

    @property
    def has_living(self) -> bool:
        """Where a generation's lives end one by one: whether any is still going."""
        return False

    def end_lives(self) -> None:
        """Ends every life now."""
        self.fleet.outcome[:] = TIME_UP

    def use(self, fleet: Fleet) -> None:
        """Makes `fleet` this world's fleet, and groups its arrays for the kernels."""
        self.fleet = fleet
        self.signals = make_signals(self.topology, self.batch or len(fleet))
        self.bodies = Bodies(fleet.position, fleet.velocity, fleet.wish)
        self.lives = Lives(fleet.energy, fleet.fitness, fleet.outcome, fleet.counters)
        self.brains = Brains(fleet.genes, self.plan, self.signals)

    def spawn(self, slot: int) -> None:
        """Begin a new life in `slot`, with whatever brain is there."""
        fleet = self.fleet
        begin_life(fleet.counters, fleet.past_counters, fleet.velocity, fleet.wish, slot)
        fleet.outcome[slot] = ALIVE
        self.place(slot)

    def dead_slots(self) -> list[int]:
        return self.fleet.outcome.nonzero()[0].tolist()

    def ending(self, slot: int) -> str | None:
        """How the life in `slot` has ended, in words. It is None while that life goes on."""
        return ENDINGS.get(self.fleet.outcome.item(slot))

    def respawn_dead(self, before_birth: Callable[[int], None] = lambda slot: None) -> None:
        """Give each dead slot a new life. `before_birth` gets the slot first, and may change its brain."""
        for slot in self.dead_slots():
            before_birth(slot)
            self.spawn(slot)

    def fly(
        self,
        ticks: int,
        before_birth: Callable[[int], None] = lambda slot: None,
        steer: Callable[[], None] | None = None,
    ) -> Iterator[int]:
        """Runs `ticks` ticks in short slices. Yields the ticks of each, and then respawns its dead.

        `steer` is called before every tick.
        """
        while ticks > 0:
            if steer:
                steer()
            done = self.advance(1 if steer else min(ticks, self.slice_ticks))
            ticks -= done
            yield done
            self.respawn_dead(before_birth)

    def restart(self) -> None:
        for slot in range(len(self.fleet)):
            self.spawn(slot)

    def state(self) -> dict[str, Any]:
        """For a checkpoint: what is in neither the fleet's arrays nor `rng`, as JSON's values and arrays."""
        return {}

    def restore(self, state: dict[str, Any]) -> None:  # noqa: B027
        """Restores what `state` returned."""

    def draw(self, pen: Pen) -> None:  # noqa: B027
        """Shows the world's own things. The window draws the sky, the map and the UFOs."""

    def redrawn(self) -> str | None:
        """Called after a stroke has changed the map. Returns what that did to the fleet, if anything."""
        return None

    def goes_on_after(self, key: str) -> bool:
        """Whether a change of `key` alters the world in mid-flight, which then gets a call of `adapt`."""
        return False

    def adapt(self) -> list[str]:
        """Brings the flight into line with the settings. Returns the kinds of thing that are new to it."""
        return []

    @property
    def present_kinds(self) -> list[str]:
        """The instincts for which there is a thing in the world."""
        return [*self.topology.instincts]

    def traits_of(self, genome: Genome) -> dict[str, float]:
        """The factor for each inherited trait of the body."""
        return {}

    def leanings(self) -> dict[str, float]:
        """By kind of thing, how strongly the fleet's usual brain heads for it or, if negative, avoids it."""
        return {}

    def reset_fitness(self) -> None:
        """Makes the present lives count their fitness from now."""
        self.fleet.fitness[:] = 0

    def map_trouble(self) -> str | None:
        """Returns a warning about a map that is being drawn, or None."""
        return None

    def brains_changed(self) -> None:
        """Called after the whole fleet got new brains, before its next tick."""
        self.observe()

    def senses(self) -> Floats:
        """(runs of the network, inputs): what the first slot senses. Meant for an `excerpt`."""
        self.observe()
        return self.signals[0, : len(self.inputs), 0][None].copy()

    def wished_velocity(self, slot: int) -> Floats:
        return self.fleet.wish[:, slot].copy()

    def excerpt(self, slots: Sequence[int]) -> Self:
        """A scratch copy that holds only `slots`, to ask "what if" without touching this world."""
        scratch = copy(self)
        scratch.use(self.fleet.take(slots))
        return scratch

    def twin(self) -> Self:
        """A copy of the whole world that goes on as this one would."""
        twin = self.excerpt(range(len(self.fleet)))
        twin.rng = deepcopy(self.rng)
        return twin
