"""How each agent of a crowd is painted: its shape says what it is, and its colour where it is going."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pygame

from ufo_evo.scenarios.crowd import Crowd
from ufo_evo.scenarios.crowd.agents import STAY
from ufo_evo.sim.fleet import Ints
from ufo_evo.ui.sprites import HURT, PARKED, TRAVELLER, UNYIELDING, painted_saucer, saucer
from ufo_evo.ui.theme import GREEN, ORANGE, PURPLE, SKY, STATION_COLOURS, TEXT, VOID, Colour, blend, lettering

COMPASS = SKY, GREEN, ORANGE, PURPLE  # east, south, west, north
BEARINGS = 12
PLAIN_STATIONS = 2  # among more than these, colour alone is not enough, and each agent wears its number
LEAST_NUMBERED = 16  # px across


class Skin(NamedTuple):
    row: int  # of the sheet of saucers
    colour: Colour
    number: str = ""

    def picture(self, diameter: int, frame: int) -> pygame.Surface:
        if self.row != TRAVELLER:
            return saucer(self.row, frame, diameter)
        image = painted_saucer(self.colour, frame, diameter).copy()
        if self.number and diameter >= LEAST_NUMBERED:
            middle = image.get_rect().center
            number = lettering(self.number, round(0.5 * diameter), VOID, True)
            pygame.draw.aacircle(image, blend(self.colour, TEXT, 0.3), middle, 0.29 * diameter)
            image.blit(number, number.get_rect(center=middle))
        return image


AT_HOME, STUBBORN, TOUCHED, BOUND = range(4)  # places in `Skins.all`; travellers' are from BOUND on


class Skins:
    def __init__(self, world: Crowd, paint: Sequence[Colour] = ()) -> None:
        """With `paint`, each seat has that colour whatever it does."""
        self.world, self._painted = world, None
        self.stations = [] if world.scene.roles else world.scene.space.trip_stations
        self.all = [
            Skin(PARKED, (120, 130, 150)),
            Skin(UNYIELDING, TEXT),
            Skin(HURT, (255, 90, 60)),
        ]
        for digit in self.stations:
            number = digit if len(self.stations) > PLAIN_STATIONS else ""
            self.all.append(Skin(TRAVELLER, STATION_COLOURS[digit], number))
        for bearing in range(0 if self.stations else BEARINGS):
            quarter, share = divmod(4 * bearing, BEARINGS)
            self.all.append(Skin(TRAVELLER, blend(COMPASS[quarter], COMPASS[quarter - 3], share / BEARINGS)))
        if paint:
            colours = list(dict.fromkeys(paint))
            self._painted = len(self.all) + np.array([colours.index(colour) for colour in paint])
            self.all += [Skin(TRAVELLER, colour) for colour in colours]

    def worn(self) -> Ints:
        """Returns each seat's index in `all`. With no stations, a traveller is coloured by its bearing."""
        if self._painted is not None:
            return self._painted
        agents = self.world.fleet.agents
        if self.stations:
            worn = BOUND + agents["destination"]
        else:
            bearings = np.angle(agents["preferred"]) * (BEARINGS / 2 / np.pi)
            worn = BOUND + bearings.round().astype(np.int64) % BEARINGS
        worn[agents["errand"] == STAY] = AT_HOME
        worn[agents["touched"]] = TOUCHED
        worn[~agents["yields"]] = STUBBORN
        return worn
