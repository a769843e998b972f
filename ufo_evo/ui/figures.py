"""Numbers and outcomes as the window writes them."""

from collections.abc import Mapping

from ufo_evo.scenario import Measure, Scenario

Counts = Mapping[str, float]


def measure_text(world: Scenario, measure: Measure, counts: Counts) -> str:
    """Formats a measure. With no death, seconds per death gets a ">"; a rate with no divisor is a dash."""
    is_bound = measure is world.measures[0] and world.failures and not any(map(counts.get, world.failures))
    return (">" if is_bound else "") + measure.text(world.measure(counts)[measure.key], counts)


def brief(value: float) -> str:
    """Formats `value` to about three significant digits."""
    if not abs(value) < 1e7:
        return f"{value:.0e}"
    return f"{value:,.{0 if abs(value) >= 100 else 1 if abs(value) >= 10 else 2}f}"


def cut_short(text: str, letters: int) -> str:
    return text if len(text) <= letters else f"{text[: letters - 1]}…"
