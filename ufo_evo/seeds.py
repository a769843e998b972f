"""Independent random streams from one seed. Streams for different purposes never overlap."""

import secrets
from enum import IntEnum

from numpy.random import Generator, SeedSequence, default_rng


class Purpose(IntEnum):
    WORLD = 0
    BREEDING = 1
    TRAINING = 2
    VALIDATION = 3
    EXAM = 4
    BESIDE_STILL = 5
    MEND = 20


def stream(seed: int | None, purpose: Purpose, *index: int) -> Generator:
    return default_rng(SeedSequence(seed or 0, spawn_key=(int(purpose), *index)))


def fresh_seed() -> int:
    return secrets.randbelow(1_000_000)
