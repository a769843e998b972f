"""Advice for a run that makes no progress: its generations do not improve, or the next may never end."""

from dataclasses import dataclass

from ufo_evo.history import History
from ufo_evo.scenario import Advice, Scenario
from ufo_evo.settings import Settings

SHORT_WAIT, LONG_WAIT = 10, 120  # simulated seconds
PLATEAU, LEAST_GAIN = 25, 0.01  # Within this many generations, the best fitness must grow by this share.


def plateau(history: History, scenario: type[Scenario], settings: Settings) -> Advice | None:
    """Returns advice if the run has stopped improving. Any change of settings restarts the count."""
    changed = next((event.generation for event in reversed(history.events) if not event.is_speed), 0)
    if len(history) - changed <= PLATEAU:
        return None
    rows = list(history.rows(max(changed, len(history) - 2 * PLATEAU)))
    before, since = (max(row["best_fitness"] for row in part) for part in (rows[:-PLATEAU], rows[-PLATEAU:]))
    if since - before > LEAST_GAIN * abs(before):
        return None
    cure = scenario.cure_for_plateau(settings, rows[-PLATEAU:])
    stopped = f"This run has stopped improving: {PLATEAU} generations have gained nothing."
    return cure and cure._replace(trouble=f"{stopped} {cure.trouble}")


@dataclass(frozen=True)
class GenerationWait:
    """How long a run has waited for its present generation to end."""

    settings: Settings
    generational: bool
    ticks: int
    """Ticks since the last generation ended."""
    usual: int
    """Ticks that the last generation took."""
    births: int

    @property
    def is_endless(self) -> bool:
        return self.settings.frozen or (self.generational and not self.settings.generation_ticks)

    @property
    def is_bounded(self) -> bool:
        """True if a timer or retirements will end the generation, however well the fleet flies."""
        return not self.is_endless and (self.generational or self.settings.retire_seconds > 0)

    @property
    def is_stall(self) -> bool:
        if self.is_endless or self.is_bounded:
            return self.is_endless
        s = self.settings
        return self.ticks >= min(max(s.ticks(LONG_WAIT), 3 * self.usual), s.ticks(s.stall_seconds))

    def advice(self) -> Advice:
        s = self.settings
        seconds = f"{self.ticks / s.tick_rate:,.0f} s"
        if s.frozen:
            return Advice(
                "Evolution is off, so no generation can end", "turn it on (--no-frozen)", "E turns it on"
            )
        if self.is_endless:
            trouble = "The timer is off, so no generation ends by itself"
            return Advice(trouble, "set generation_seconds above 0", "Space breeds the next")
        if self.generational:
            length = s.generation_ticks / s.tick_rate
            trouble = f"A generation takes {length:g} s, and this one has had {seconds}"
            return Advice(trouble, "give it more time", "+ speeds it up")
        trouble = f"No generation has ended for {seconds}"
        births = f"{self.births} of the {s.pool_size + 1} births needed"
        if self.ticks < s.ticks(SHORT_WAIT):
            return Advice(f"{trouble} ({births})", "give it more time", "+ speeds it up")
        trouble += f", because the fleet has all but stopped dying ({births}). That is a success"
        return Advice(trouble, "to go on, crowd the arena or set retire_seconds", "S saves the top performer")
