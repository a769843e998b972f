"""The few sounds of Play. Each is a short run of plucked notes."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
import pygame

RATE, VOLUME = 22_050, 0.12  # samples a second, and the share of full scale
NOTE_SECONDS, RING_SECONDS = 0.09, 0.35  # The time between two notes, and the length of each.
TUNES = {  # semitones above 440 Hz
    "count": (0,),
    "go": (12,),
    "point": (10, 15),
    "crash": (-12, -17),
    "win": (3, 7, 10, 15),
    "lose": (-2, -5, -9),
}


def wave(semitones: tuple[int, ...]) -> np.ndarray:
    """Returns 16-bit samples."""
    seconds = np.arange(int(RATE * (NOTE_SECONDS * len(semitones) + RING_SECONDS))) / RATE
    ages = (seconds - NOTE_SECONDS * np.arange(len(semitones))[:, None]).clip(0)  # (note, sample)
    pitches = 440 * 2 ** (np.array(semitones)[:, None] / 12)
    loudness = np.minimum(ages / 0.005, 1) * np.exp(-5 * ages / RING_SECONDS)  # The ramp avoids a click.
    return (32_767 * VOLUME * (loudness * np.sin(2 * np.pi * pitches * ages)).sum(axis=0)).astype(np.int16)


@contextmanager
def _without_stderr() -> Iterator[None]:
    """Silences stderr, where ALSA writes a page of complaints if it finds no sound card."""
    kept = os.dup(2)
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)


def load_sounds() -> dict[str, pygame.mixer.Sound]:
    """Opens the audio device. With none, there are no sounds."""
    with suppress(pygame.error, OSError), _without_stderr():
        pygame.mixer.init(RATE, size=-16, channels=1, allowedchanges=0)
        return {name: pygame.mixer.Sound(buffer=wave(notes).tobytes()) for name, notes in TUNES.items()}
    return {}
