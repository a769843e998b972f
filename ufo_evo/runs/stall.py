"""The wait for a living fleet's next generation, and why it may be in vain."""

from dataclasses import dataclass

from ufo_evo.settings import Settings

SHORT_WAIT, LONG_WAIT = 10, 120  # simulated seconds


@dataclass(frozen=True)
class Wait:
    settings: Settings
    generational: bool
    ticks: int
    """Since the last generation ended."""
    usual: int
    """Ticks that the last generation took."""
    births: int

    @property
    def is_endless(self) -> bool:
        return self.settings.frozen or (self.generational and not self.settings.generation_ticks)

    @property
    def is_stall(self) -> bool:
        if self.is_endless or self.generational:
            return self.is_endless
        s = self.settings
        return self.ticks >= min(max(s.ticks(LONG_WAIT), 3 * self.usual), s.ticks(s.stall_seconds))

    def __str__(self) -> str:
        s = self.settings
        seconds = f"{self.ticks / s.tick_rate:,.0f} s"
        if s.frozen:
            return "Evolution is off, so no generation can end; turn it on (--no-frozen)."
        if self.is_endless:
            return "The timer is off, so no generation ends by itself; set generation_seconds above 0."
        if self.generational:
            return (
                f"A generation takes {s.generation_ticks / s.tick_rate:g} s, and this one has had {seconds}; "
                "give it more time."
            )
        cure = (
            "give it more time" if self.ticks < s.ticks(SHORT_WAIT) else "crowd the arena, or lower pool_size"
        )
        return (
            f"No generation has ended for {seconds}, because too few UFOs die "
            f"({self.births} of the {s.pool_size + 1} needed); {cure}."
        )
