"""The base class of the side panel's tabs."""

from abc import ABC, abstractmethod
from typing import ClassVar

from ufo_evo.ui.display import Display
from ufo_evo.ui.gui import Column
from ufo_evo.ui.state.shown import FIRST_TAB, State


class Panel(ABC):
    """A tab. It keeps the state that only it needs, such as its scrolling, and handles its own input."""

    name: ClassVar[str]
    key: ClassVar[str] = ""
    help: ClassVar[str] = ""
    """What the help page says of `key`."""
    greeting: ClassVar[str]
    has_tab: ClassVar[bool] = True
    """If not, its button is in the toolbar."""
    rows_a_notch: ClassVar[int] = 3

    def __init__(self, state: State, display: Display) -> None:
        self.state, self.display, self._first_row = state, display, 0

    @abstractmethod
    def draw(self, column: Column) -> None: ...

    @property
    def applies(self) -> bool:
        return True

    @property
    def is_shown(self) -> bool:
        return self.state.tab == self.name and not self.state.follower and not self.state.mode

    def open(self) -> str:
        """Handles a click on its tab. Returns the notice to show."""
        self.state.follow(None)
        self.state.mode = self.state.brain_list = None
        self.state.tab = self.name
        return self.greeting

    def toggle(self) -> str:
        """Handles its key: opens it, or if it is open goes back to the first tab."""
        if not self.is_shown:
            return self.open()
        self.state.tab = FIRST_TAB
        return f"{self.name} is closed"

    def wheel(self, notches: float) -> None:
        self._first_row -= self.rows_a_notch * int(notches)

    def first_row(self, rows: int, room: int) -> int:
        """Returns how far a list of `rows` is scrolled, if there is `room` for so many."""
        self._first_row = max(min(self._first_row, rows - room), 0)
        return self._first_row
