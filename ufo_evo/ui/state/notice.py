"""A line of text over the arena, and how long it stays."""

import time
from typing import NamedTuple

NOTICE_SECONDS, URGENT_SECONDS = 4, 12
LETTERS_A_SECOND = 12  # a long notice stays until it can have been read


class Notice(NamedTuple):
    text: str = ""
    is_urgent: bool = False
    until: float = 0.0

    @classmethod
    def from_now(cls, text: str, is_urgent: bool) -> "Notice":
        seconds = URGENT_SECONDS if is_urgent else max(NOTICE_SECONDS, len(text) / LETTERS_A_SECOND)
        return cls(text, is_urgent, time.monotonic() + seconds)

    @property
    def is_showing(self) -> bool:
        return time.monotonic() < self.until
