"""From a key press to the name of a shortcut, on any keyboard layout."""

from collections.abc import Container
from string import ascii_uppercase

import pygame

NAMED = {
    pygame.K_SPACE: "Space",
    pygame.K_RETURN: "Enter",
    pygame.K_KP_ENTER: "Enter",
    pygame.K_TAB: "Tab",
    pygame.K_ESCAPE: "Esc",
    pygame.K_F1: "H",
    pygame.K_F11: "F11",
    pygame.K_KP_PLUS: "+",
    pygame.K_KP_MINUS: "-",
    pygame.K_KP_PERIOD: ".",
}
CHORDS = {pygame.K_z: "U", pygame.K_s: "S"}  # with Ctrl, or a Mac's Command
UNSHIFTED = {"=": "+", ";": "."}  # Each pair shares a key on QWERTY or AZERTY, so Shift is not needed.
BY_POSITION = {getattr(pygame, f"KSCAN_{letter}"): letter for letter in ascii_uppercase} | {
    pygame.KSCAN_PERIOD: "."
}


def shortcut(event: pygame.Event, known: Container[str]) -> str | None:
    """Names a key by what it types or, if that is not a Latin letter, by its place on a US keyboard."""
    if event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI) and event.key in CHORDS:
        return CHORDS[event.key]
    if event.mod & (pygame.KMOD_CTRL | pygame.KMOD_LALT | pygame.KMOD_GUI):
        return None  # Alt+Tab and the like belong to the desktop.
    typed = event.unicode or (chr(event.key) if 0 < event.key < 0x110000 else "")
    name = NAMED.get(event.key) or UNSHIFTED.get(typed, typed.upper())
    if not typed.isascii() and name not in known:
        name = BY_POSITION.get(event.scancode, "")
    return name if name in known else None
