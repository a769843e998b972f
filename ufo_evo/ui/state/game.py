"""Play: rounds against what a run has evolved, level by level. The run waits meanwhile."""

from collections.abc import Sequence
from hashlib import sha256
from math import ceil
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ufo_evo.network import Genome
from ufo_evo.registry import SCENARIOS
from ufo_evo.runs.live import LiveRun
from ufo_evo.seeds import Purpose, stream
from ufo_evo.store import files
from ufo_evo.store.brain import Brain
from ufo_evo.store.brain_list import run_folder_of
from ufo_evo.store.brain_lookup import find_brains
from ufo_evo.store.records import game_key, keep_best, read_bests
from ufo_evo.ui.player import COUNTDOWN_SECONDS, Round

PAST_LEVELS = 4
CHAMPION = "Shipped champion"
ABSENT_SECONDS = 5  # A round with no input for this long is lost, so that luck cannot win it.
RESTART_SECONDS = 0.4  # The pause after a crash, in which the player finds their craft again.


class Level(NamedTuple):
    """The levels are a run's own past, from generation 1 up to now, and then the shipped champion."""

    name: str
    brains: dict[str, Brain]
    """By species."""
    is_challenge: bool = False

    @property
    def digest(self) -> str:
        """A hash of the level's brains, since the levels of two runs may have the same name."""
        return sha256(b"".join(brain.weights.tobytes() for brain in self.brains.values())).hexdigest()[:8]


def levels_of(run: LiveRun, species: Sequence[str], loaded: Sequence[Brain]) -> list[Level]:
    """The levels against `species`. Generations are counted by the first of them.

    The brains that the run was `loaded` from are a challenge, and so they come first.
    """
    runs = [one for one in run.species if one.settings.species in species]
    levels = _own_levels(runs) if runs and len(runs) == len(species) else []
    if (scenario := run.settings.scenario) in SCENARIOS:
        shipped = find_brains("champion", scenario, "", "Play")
        levels.append(Level(CHAMPION, {one.species: one for one in shipped if one.species in species}))
    rivals = {brain.species: brain for brain in loaded if brain.species in species}
    if rivals and len(rivals) == len(species):
        challenge = Level(_name_of(next(iter(rivals.values()))), rivals, is_challenge=True)
        levels = [challenge, *(level for level in levels if level.digest != challenge.digest)]
    return levels


def _name_of(brain: Brain) -> str:
    """Every run's champion has the same file name, so it goes by its run's folder."""
    path = Path(brain._source)
    return f"{run_folder_of(path.resolve()).name}/{path.name}" if path.name == files.CHAMPION else path.name


def _own_levels(runs: Sequence[LiveRun]) -> list[Level]:
    def level(generation: int, genomes: Sequence[Genome]) -> Level:
        brains = (Brain._of(run.settings, genome) for run, genome in zip(runs, genomes, strict=True))
        return Level(f"Generation {generation:,}", {brain.species: brain for brain in brains})

    now = runs[0].generation
    past = [era for era in runs[0].eras if era.generation < now]
    picks = np.linspace(0, len(past), PAST_LEVELS, endpoint=False, dtype=int).tolist() if past else []
    eras = [past[pick] for pick in sorted(set(picks))]
    levels = [level(era.generation, [_best_at(run, era.ticks) for run in runs]) for era in eras]
    return [*levels, level(max(now, 1), [run.best_of_pool() for run in runs])]


def _best_at(run: LiveRun, ticks: int) -> Genome:
    if not run.eras:
        return run.best_of_pool()
    return min(run.eras, key=lambda era: abs(era.ticks - ticks)).genome


class Game:
    round: Round

    def __init__(
        self, run: LiveRun, kind: type[Round], won: set[tuple[str, str]], loaded: Sequence[Brain] = ()
    ) -> None:
        """`won` holds the role and the digest of each level that has been won. The game adds to it."""
        self.tick_rate = run.settings.tick_rate
        self._settings, self._kind, self._rounds = run.settings, kind, 0
        each = {role: levels_of(run, species, loaded) for role, species in kind.roles(run.scenario).items()}
        roles = sorted(filter(each.get, each), key=lambda role: not each[role][0].is_challenge)
        self.levels = {role: each[role] for role in roles}
        """The levels for each species that the player can be. One with a challenge is first."""
        self._won = won
        self.bests: dict[str, float] = {}
        self.sounds: list[str] = []
        """The sounds that are due since the last frame."""

    def has_won(self, role: str, level: Level) -> bool:
        return (role, level.digest) in self._won

    def begin(self, role: str, number: int | None = None) -> None:
        """Starts a round at level `number`, from 0, or else at the first that has not been won."""
        if number is None:
            number = next(
                (n for n, level in enumerate(self.levels[role]) if not self.has_won(role, level)), 0
            )
        number = min(max(number, 0), len(self.levels[role]) - 1)
        rng = stream(self._settings.seed, Purpose.EXAM, self._rounds)
        attempt = self._kind(self._settings, self.levels[role][number].brains, role, rng)
        if self._rounds:  # The keys that are down stay down.
            attempt.controls.take_over(self.round.controls)
        self.round, self.role, self.number = attempt, role, number
        self._rounds += 1
        self._waiting, self._played = self._settings.ticks(COUNTDOWN_SECONDS), 0
        self.is_touched = self.is_won = self.is_new_best = False
        self._recorded: float | None = None

    @property
    def level(self) -> Level:
        return self.levels[self.role][self.number]

    @property
    def is_last_level(self) -> bool:
        return self.number + 1 == len(self.levels[self.role])

    @property
    def countdown(self) -> int:
        """Seconds to the start."""
        return 0 if self._played else ceil(self._waiting / self.tick_rate)

    @property
    def has_just_crashed(self) -> bool:
        return self._played > self.round.ticks and self.round.elapsed < 1

    @property
    def is_abandoned(self) -> bool:
        return not self.is_touched and (self.round.is_over or self._played >= ABSENT_SECONDS * self.tick_rate)

    @property
    def is_over(self) -> bool:
        return self.round.is_over or self.is_abandoned

    def advance(self, ticks: int) -> None:
        for _ in range(ticks):
            if self._waiting:
                self._count_down()
            elif not self.is_over:
                self._play()

    def _count_down(self) -> None:
        if self.countdown and self._waiting % self.tick_rate == 0:
            self.sounds.append("count")
        self._waiting -= 1
        if not self._waiting:
            self.round.controls.target = None  # A pointer that has not moved yet must not steer.
            self.sounds.append("go")

    def _play(self) -> None:
        self.is_touched = self.is_touched or self.round.controls.is_in_use
        score = self.round.score or 0
        self.round.tick()
        self._played += 1
        if self.is_touched and self.round.is_won and not self.is_won:
            self.is_won = True
            self._won.add((self.role, self.level.digest))
            self.sounds.append("win")
        elif self.is_over:
            self.sounds += [] if self.is_won else ["lose"]
        elif not self.round.ticks:
            self.sounds.append("crash")
            self._waiting = self._settings.ticks(RESTART_SECONDS)
        elif (self.round.score or 0) - score >= 1:
            self.sounds.append("point")

    def _key(self, level: Level) -> str:
        """Names the record. A race on a track has one for all levels, since the rival is never met."""
        return game_key(self._settings, f"as {self.role} against brains {level.digest}" if self.role else "")

    def best_at(self, level: Level) -> float | None:
        return self.bests.get(self._key(level))

    def keep_record(self, is_leaving: bool = False) -> None:
        """Saves a best score: when the round is won, when it is over, and if it is left in between."""
        score = self.round.score
        is_due = self.is_over or (self.is_won and (is_leaving or self._recorded is None))
        if is_due and self.is_touched and score is not None and score != self._recorded:
            self._recorded = score
            self.bests = read_bests()
            had_best = self.best_at(self.level) is not None
            if keep_best(self._key(self.level), score, self.round.higher_is_better):
                self.is_new_best, self.bests = had_best or self.is_won, read_bests()
