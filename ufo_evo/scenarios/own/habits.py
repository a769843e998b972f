"""What an instinct does, found by probing it: as a sentence, and as a field of pushes around a thing."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ufo_evo.network import Floats, NeuralNetwork
from ufo_evo.scenarios.own.declarations import WALL, Instinct
from ufo_evo.scenarios.own.instincts import Sight, Vectors, pushes

GAPS = np.linspace(0.05, 0.95, 19)  # shares of the sight
CLOSE = 4  # the index of the gap at which an instinct is judged
# The probe comes almost straight at the UFO, and would pass on its right. A still thing is flown at instead.
APPROACH = np.exp(1j * np.radians(160))
WEAK, CLEAR = 0.25, 0.5  # pushes, as shares of the top speed
AGREED = 0.7  # Brains share a habit if their mean push is this share of the length of a typical one.
LATE, EARLY = 0.33, 0.5  # shares of the sight at which a push becomes clear
FIELD = 0.55 * np.exp(2j * np.pi * (np.arange(8) + 0.5) / 8)
WALL_FIELD = np.add.outer((-0.5, 0.1), (-0.55j, 0, 0.55j)).ravel()


class Habit(NamedTuple):
    words: str
    """Such as "steps aside from meteors, but late"."""
    places: Vectors
    """Places around a thing at 0 that moves towards +x, within a distance of 1. A wall is at x = 1."""
    pushes: Vectors
    """The push on a UFO at each of those places."""


def _probe(instinct: Instinct, speed: float) -> Sight:
    """(in need or not, gap): a thing at each of the GAPS."""
    passing = speed * APPROACH
    velocity, own = (passing, 0j) if instinct.moves else (0j, -0.6 * passing)
    needs = np.array([[0.8], [0.1]]) * bool(instinct.need)
    return Sight(np.ones((2, 1), complex), np.array(velocity), GAPS * instinct.sight, needs, np.array(own))


def leaning_of(network: NeuralNetwork, instinct: Instinct, speed: float) -> float:
    """How strongly `network` heads for a thing that is close or, if this is negative, avoids it."""
    with np.errstate(all="ignore"):
        push = pushes(network, instinct, _probe(instinct, speed), speed).item(0, CLOSE)
    if abs(push.real) > abs(push.imag):
        return push.real
    return min(push.imag, 0) if instinct.moves else 0.0


def habit_of(networks: Sequence[NeuralNetwork], kind: str, instinct: Instinct, speed: float) -> Habit:
    """The mean habit of `networks`, which are one instinct of several brains."""
    places = np.asarray(WALL_FIELD if kind == WALL else FIELD, complex)
    offsets = np.asarray(1 - places.real if kind == WALL else -places, complex)
    probe = _probe(instinct, speed)
    *_, needs, own = probe
    gaps = (abs(offsets) / 3 if kind == WALL else GAPS[CLOSE]) * instinct.sight
    around = Sight(
        offsets, np.array(speed * instinct.moves + 0j), np.array(gaps), needs[0], own * offsets / abs(offsets)
    )

    def all_networks(inputs: ArrayLike) -> Floats:
        return np.array([network(inputs) for network in networks])

    with np.errstate(all="ignore"):  # Huge weights overflow.
        answers, field = (pushes(all_networks, instinct, sight, speed) for sight in (probe, around))
    answers, field = (np.where(np.isfinite(one), one, 0) for one in (answers, field))
    return Habit(_words(answers, instinct.words or kind, instinct), places, field.mean(axis=0))


def _words(answers: Vectors, things: str, instinct: Instinct) -> str:
    """`answers` is (brain, in need or not, gap). A real part is towards the thing."""
    (in_need, at_ease), typical = answers.mean(axis=0), abs(answers[:, 0, CLOSE]).mean()
    push = in_need[CLOSE]
    if typical < WEAK:
        return f"barely reacts to {things}"
    if abs(push) < AGREED * typical:
        return f"has no common habit with {things}"
    is_sideways = abs(push.imag) > abs(push.real)
    if push.real > 0 and not is_sideways:
        if not instinct.need:
            return f"heads for {things}"
        is_needed = at_ease[CLOSE].real < 0.5 * push.real
        return f"heads for {things}, {'mostly when' if is_needed else 'even when not'} {instinct.need}"
    if not instinct.fades:
        return f"circles {things}" if is_sideways else f"flies away from {things}"
    if instinct.moves and push.imag > 0 and is_sideways:
        return f"steps into the path of {things}"
    if instinct.moves:
        verb = "steps aside from" if push.imag < -0.5 * abs(push.real) else "backs away from"
    else:
        verb = "swerves around" if is_sideways else "keeps away from"
    reach = GAPS[abs(in_need) >= CLEAR].max(initial=0)
    return f"{verb} {things}{', but late' if reach < LATE else ', in good time' if reach >= EARLY else ''}"
