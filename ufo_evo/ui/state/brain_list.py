"""The list of brains while it is open: what is ticked, and the name that is being typed."""

from pathlib import Path

from ufo_evo.store.brain_list import LONGEST_NAME, Entry, own_brains, shipped_brains, told_apart
from ufo_evo.ui.state.race import MOST_TEAMS


class BrainList:
    def __init__(self, scenario: str, runs: Path) -> None:
        self.scenario, self._runs = scenario, runs
        self.ticked: dict[Path, Entry] = {}
        self.name: str | None = None
        """What has been typed, while the keys go to the name."""
        self._dropped: list[Entry] = []
        self.refresh()

    def refresh(self) -> None:
        """Lists the brains anew: those dropped on the window first, and then this scenario's."""
        found = [one for one in (*shipped_brains(), *own_brains(self._runs)) if one.scenario == self.scenario]
        self.entries = told_apart([*{one.path.resolve(): one for one in (*self._dropped, *found)}.values()])

    def add(self, entries: list[Entry]) -> None:
        self._dropped = [*entries, *self._dropped]
        self.refresh()
        added = {entry.path.resolve() for entry in entries}
        for entry in self.entries:
            if entry.path.resolve() in added and not self.is_ticked(entry):
                self.tick(entry)

    def is_ticked(self, entry: Entry) -> bool:
        return entry.path.resolve() in self.ticked

    def tick(self, entry: Entry) -> str | None:
        """Ticks or unticks `entry`. Returns a notice if it cannot be ticked."""
        if self.ticked.pop(entry.path.resolve(), None):
            return None
        if others := {one.title for one in self.ticked.values()} - {entry.title}:
            return f"A race takes one kind of brain: deselect the {others.pop()} brains first"
        if len(self.ticked) == MOST_TEAMS:
            return f"A race takes {MOST_TEAMS} teams: deselect one first"
        self.ticked[entry.path.resolve()] = entry
        return None

    def type(self, text: str) -> None:
        if self.name is not None:
            self.name = (self.name + text)[:LONGEST_NAME]
