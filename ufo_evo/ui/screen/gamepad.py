"""Gamepads, in Play. They are looked for only once a game begins, since that can be slow."""

import pygame

from ufo_evo.ui.interactions.player import PlayerControls

EVENTS = (pygame.JOYDEVICEADDED, pygame.JOYAXISMOTION, pygame.JOYHATMOTION, pygame.JOYBUTTONDOWN)
BUTTONS = {0: "Enter", 1: "R", 2: "X"}  # the keys that they stand for
DEAD_ZONE = 0.2  # a stick at rest is seldom at 0


class Gamepads:
    def __init__(self) -> None:
        self._opened: list[pygame.joystick.JoystickType] = []  # one that is not kept sends no events

    def handle(self, event: pygame.Event, controls: PlayerControls | None) -> str | None:
        """Steers with the left stick or the pad. Returns the key that a button stands for."""
        if event.type == pygame.JOYDEVICEADDED and event.device_index < pygame.joystick.get_count():
            self._opened.append(pygame.Joystick(event.device_index))
        elif event.type == pygame.JOYBUTTONDOWN:
            return BUTTONS.get(event.button)
        elif controls and event.type == pygame.JOYHATMOTION:
            controls.tilt(0, event.value[0])
            controls.tilt(1, -event.value[1])
        elif controls and event.type == pygame.JOYAXISMOTION and event.axis < 2:
            controls.tilt(event.axis, event.value if abs(event.value) > DEAD_ZONE else 0)
        return None
