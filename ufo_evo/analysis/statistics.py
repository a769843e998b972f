"""95% intervals. SciPy is imported late, because it is slow to load."""

from collections.abc import Sequence
from math import log

import numpy as np
from numpy.typing import ArrayLike

Interval = tuple[float | None, float | None]  # None: no limit on that side


def mean_interval(values: Sequence[float]) -> Interval:
    """Student's t interval for the mean of independent `values`."""
    from scipy.special import stdtrit

    if len(values) < 2:
        return None, None
    half = stdtrit(len(values) - 1, 0.975) * np.std(values, ddof=1) / np.sqrt(len(values))
    return float(np.mean(values) - half), float(np.mean(values) + half)


def time_per_event(seconds: float, events: Sequence[float]) -> tuple[float, Interval]:
    """Seconds per event, given the events of each trial and the `seconds` of all trials together.

    The interval is Poisson's exact one, widened to the t interval where trials differ more than that: one
    collision often kills two. With no event at all, the value is the one-sided 95% lower bound.
    """
    from scipy.special import gammaincinv

    total = sum(events)
    if not total:
        bound = seconds / -log(0.05)
        return bound, (bound, None)
    fewest, most = float(gammaincinv(total, 0.025)), float(gammaincinv(total + 1, 0.975))
    low, high = mean_interval(events)
    if low is not None and high is not None:
        fewest, most = min(fewest, low * len(events)), max(most, high * len(events))
    has_upper_end = fewest > most / 1000  # One that is further off than this says nothing.
    return seconds / total, (seconds / most, seconds / fewest if has_upper_end else None)


def is_rarer(events: float, seconds: float, other_events: float, other_seconds: float) -> bool:
    """True if the first rate of events is lower beyond chance, by the exact test of two Poisson rates."""
    from scipy.special import bdtr

    return bool(bdtr(events, round(events + other_events), seconds / (seconds + other_seconds)) < 0.025)


def verdict(ours: ArrayLike, theirs: ArrayLike) -> str:
    """Whether `ours` are higher or lower than `theirs`, by a paired t test. Each pair shares a seed."""
    low, high = mean_interval(np.subtract(ours, theirs).tolist())
    if low is not None and low > 0:
        return "better"
    if high is not None and high < 0:
        return "worse"
    return "within the noise"
