"""Why generations have stopped coming."""

from ufo_evo.evolution.genetic import GeneticAlgorithm
from ufo_evo.history import History
from ufo_evo.scenarios.world import World

LONG_WAIT = 120  # simulated seconds


def stall(world: World, ga: GeneticAlgorithm, history: History, ticks: int) -> str | None:
    s = ga.settings
    if s.frozen:
        return "Evolution is off, so no generation can end; turn it on (--no-frozen)."
    if world.generational:
        if getattr(s, "generation_seconds", 0):
            return None
        return "The timer is off, so no generation ends by itself; set generation_seconds above 0."
    last = history[-1]["ticks"] if len(history) else 0
    usual = last - (history[-2]["ticks"] if len(history) > 1 else 0)
    if ticks - last < min(max(s.ticks(LONG_WAIT), 3 * usual), s.ticks(s.stall_seconds)):
        return None
    return (
        f"No generation has ended for {(ticks - last) / s.tick_rate:,.0f} s, because too few UFOs die "
        f"({ga.children_this_generation} of the {s.pool_size + 1} needed); "
        "crowd the arena, or lower pool_size."
    )
