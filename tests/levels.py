"""Random levels, played in the Python export and recorded, for the other languages to replay.

A level does all that a game can do to the routes: its walls cross, touch and change, its agents plug doors,
pile up and are teleported, and it saves and asks for paths.
"""

import re

import numpy as np

from benchmarks.runtimes import agents_at

# With these limits, a small level meets all that only a large one would otherwise.
SMALL_LIMITS = {
    "ROUTE_WORK": 120, "FAIR_USE": 3, "PATH_ROOM": 28, "FORESIGHT": 4, "STRAYING": 2, "LAST_EDGES": 2,
    "DEEPEST": 3, "THRONG": 2, "MOST_EXCESS": 3, "PILE": 2, "MOST_STEPS": 4, "PLUGGED_AFTER": 2.0,
    "QUEUE_AFTER": 2.0,
}  # fmt: skip
TOLERANCE = 0.002
CORRIDORS = ["#########", "#...#...#", "#.#...#.#", "#.#####.#", "#...#.#.#", "#########"]


def with_constants(code, values):
    for name, value in values.items():
        code, edits = re.subn(
            rf"(?m)^((?:[\w#]+ | )*(?:K\.|CROWD_)?{name}(?: =)?) [^;/#\n-]*\w", rf"\1 {value}", code, count=1
        )
        assert edits, name
    return code


def play(crowd, seed):
    """Plays a level, and returns each call that it made, with the answer."""
    rng, calls = np.random.default_rng(seed), []

    def call(name, *arguments):
        if name == "step":  # C# and GDScript keep an agent in 32 bits.
            agents.view(float)[:] = agents.view(float).astype(np.float32)
        given = [one.copy() if isinstance(one, np.ndarray) else one for one in arguments]
        calls.append((name, given, answer_of(crowd, name, arguments)))

    def places(count):
        return np.round(64 * (rng.uniform(-1, 19, count) + 1j * rng.uniform(-1, 13, count))) / 64

    def change_walls():
        if (kind := rng.integers(6)) < 2:
            return call("set_tiles", CORRIDORS if kind else rng.random((6, 9)) < 0.3, 2)
        ends = 3 * (
            rng.integers(7, size=(count := rng.choice([0, 1, 6, 14]), 2))
            + 1j * rng.integers(5, size=(count, 2))
        )
        return call("set_walls", ends if kind < 4 else ends + places(2 * count).reshape(-1, 2) / 8)

    call("reset", np.array([[0, np.nan]]))
    change_walls()
    count = rng.choice([2, 3, 7])
    radii, shared = rng.choice([0.3, 0.6, 0.999999], count), rng.random() < 0.5
    agents = agents_at(places(count), radius=radii, max_speed=3.1, goal=places(1 if shared else count))
    if rng.random() < 0.4:
        agents["place"] = 3.01 + 3j + rng.choice([0, 0.6]) * np.arange(count)
    for _ in range(60):
        who, event = rng.integers(count), rng.integers(45)
        if event == 0:
            change_walls()
        elif event == 1:
            call("save_and_restore")
        elif event == 2:
            call("find_path", *places(2), rng.choice([0, 0.2, 0.7, 0.99]))
        elif event == 3:
            agents[who][rng.choice(["place", "goal"])] = places(1)[0]
        elif event == 4:
            agents["yields"][who] = 1 - agents["yields"][who]
        elif event == 5:
            agents["target"][who] = rng.integers(-1, count + 1)
        elif event == 6:
            agents["has_goal"][who], agents["wish"][who] = rng.integers(2), rng.choice([0, 2, np.nan])
        elif event == 7:
            agents[who][rng.choice(["goal", "heading", "priority", "max_speed", "radius"])] = np.nan
        elif event == 8:
            agents["priority"][who] = 1
        call("step", agents, rng.choice([0.03, 0.09, 0.2, 0.5]))
    call("set_walls", (3 * np.arange(4)[:, None] + [0, 2j, 4j, 6j]).reshape(-1, 2))
    call("find_path", -2 + 3j, 12 + 3j, 0.5)  # It runs straight through four doors.
    return calls


def answer_of(crowd, name, arguments):
    """What a call gives, as numbers."""
    result = getattr(crowd, name)(*arguments)
    if name == "step":
        is_status = crowd.statuses == np.array([["moving"], ["arrived"], ["blocked"]])
        return np.append(arguments[0]["velocity"], is_status)
    return np.array([result.length, result.reaches, *result.points] if result else [])


def mismatches(crowd, calls):
    """The numbers of the calls to which `crowd` gives another answer."""
    wrong = []
    for number, (name, given, expected) in enumerate(calls):
        answer = answer_of(crowd, name, [one.copy() if isinstance(one, np.ndarray) else one for one in given])
        if answer.shape != expected.shape or not np.allclose(answer, expected, 0, 3 * TOLERANCE):
            wrong.append(number)
    return wrong
