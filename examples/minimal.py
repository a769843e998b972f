"""Neuroevolution on one page: UFOs learn to avoid each other and the walls.

Each UFO is flown by its own neural network. When one dies, a child of two long-lived UFOs takes its place.
Is that learning, or luck? Set SELECTION to False and run it again. Each run adds its lines to ga_log.txt,
counting from 1, so you can compare them.

The UFOs sense and fly as in ufo_evo's classic scenario, so `python -m ufo_evo --brain FILE` opens a saved
brain. The breeding here is simpler.
"""

import json
from pathlib import Path

import numpy as np
import pygame

SELECTION = True  # With False, every child gets a random brain.
SEED = 1  # One seed always gives the same history.
POPULATION = 100
GENES = 4 * 8 + 2 * 5  # Four hidden neurons and two outputs have a weight for each input, and a bias.
ARENA = np.array([1920, 1080])  # Lengths are in pixels, with y pointing down.
FPS = 60
GENERATION = 5 * FPS  # UFOs are born one at a time, so a generation is simply this many ticks.
HEADER = {  # A saved brain begins with this, which tells ufo_evo how to read the weights.
    "format": "ufo_evo brain",
    "format_version": 3,
    "scenario": "classic",
    "inputs": ["nearest x", "nearest y", "closeness", "left wall", "right wall", "top wall", "bottom wall"],
    "outputs": ["velocity x", "velocity y"],
    "layers": [7, 4, 2],
    "activation": "none",
    "bias": True,
    "settings": {},  # The numbers in sense, think and step are ufo_evo's defaults, so none is listed.
    "gains": {},
}


def sense(position: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Returns each UFO's seven inputs (n, 7), and the distance between every two UFOs (n, n)."""
    x, y = position.T
    # x[:, None] is a column, so x - x[:, None] is a table of the differences between every two UFOs.
    distance = np.sqrt((x - x[:, None]) ** 2 + (y - y[:, None]) ** 2)
    np.fill_diagonal(distance, np.inf)  # A UFO is not its own neighbour.
    gap = distance.min(axis=1, keepdims=True)
    direction = (position[distance.argmin(axis=1)] - position) / np.maximum(gap, 1e-9)
    closeness = np.maximum(1 - gap / 100, 0)  # A UFO sees nothing beyond 100 pixels.
    walls = np.maximum(1 - np.column_stack([x, ARENA[0] - x, y, ARENA[1] - y]) / 100, 0)
    # The factors 5 and 2 make those inputs larger, so that small weights can already steer.
    return np.hstack([5 * closeness * direction, closeness, 2 * walls]), distance


def think(genomes: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Feeds inputs (n, 7) through each UFO's network. Returns the velocities asked for (n, 2), in px/s."""
    for layer in genomes[:, :32].reshape(-1, 4, 8), genomes[:, 32:].reshape(-1, 2, 5):
        # Each neuron multiplies its inputs by its weights, adds them up, and subtracts its bias.
        weights, biases = layer[:, :, :-1], layer[:, :, -1]
        values = (weights * values[:, None]).sum(axis=2) - biases
    wish = values * 1400 / 60  # An output of 1 asks for about 23 px/s, as in ufo_evo.
    speed = np.linalg.norm(wish, axis=1, keepdims=True)
    return np.clip(wish * (1 - 100 / np.maximum(speed, 100)), -80, 80)  # A weak wish lets a UFO hold still.


class GeneticAlgorithm:
    """Keeps the fittest genomes in a pool, and breeds children from them."""

    def __init__(self, rng: np.random.Generator) -> None:
        self.rng = rng
        self.pool = np.empty((0, GENES))

    def rank(self, genomes: np.ndarray, fitness: np.ndarray) -> None:
        """Fills the pool with the ten fittest of these genomes (n, GENES), best first."""
        self.pool = genomes[np.argsort(-fitness, kind="stable")[:10]]

    def breed(self) -> np.ndarray:
        """Returns a child's genome (GENES,), which is random while there are no parents."""
        if not SELECTION or len(self.pool) == 0:
            return self.rng.uniform(-2.5, 2.5, GENES)
        mother, father = self.rng.choice(self.pool, 2, replace=False)
        cut = self.rng.integers(1, GENES)
        child = np.concatenate([mother[:cut], father[cut:]])  # Crossover joins a part of each parent.
        if self.rng.random() < 0.2:  # Swap mutation tries something that neither parent had.
            i, j = self.rng.choice(GENES, 2, replace=False)
            child[i], child[j] = child[j], child[i]
        return child


class World:
    """The simulation, which needs no window. Each array has a row for each UFO."""

    def __init__(self, seed: int) -> None:
        self.rng = np.random.default_rng(seed)
        self.ga = GeneticAlgorithm(self.rng)
        self.genomes = np.array([self.ga.breed() for _ in range(POPULATION)])
        self.position = self.rng.uniform(50, ARENA - 50, (POPULATION, 2))
        self.velocity = np.zeros((POPULATION, 2))
        self.age, self.damage = np.zeros(POPULATION), np.zeros(POPULATION)  # Both are in seconds.
        self.ticks = 0

    def step(self) -> None:
        """Advances by one tick: every UFO senses, thinks and moves, and children replace the dead."""
        inputs, distance = sense(self.position)
        self.velocity = 0.85 * self.velocity + 0.15 * think(self.genomes, inputs)  # This smooths the flight.
        self.position += self.velocity / FPS
        self.age += 1 / FPS
        self.damage += (distance < 50).sum(axis=1) / FPS
        self.ga.rank(self.genomes, fitness=self.age)
        at_wall = np.minimum(self.position, ARENA - self.position).min(axis=1) < 50
        for ufo in np.flatnonzero(at_wall | (self.damage >= 1)):  # A wall kills, as does 1 s of touching.
            self.genomes[ufo] = self.ga.breed()
            self.position[ufo] = self.rng.uniform(50, ARENA - 50)
            self.velocity[ufo] = self.age[ufo] = self.damage[ufo] = 0
        self.ticks += 1
        if self.ticks % GENERATION == 0:
            with Path("ga_log.txt").open("a") as log:  # Time alive is the average age of the living.
                log.write(f"{self.ticks // GENERATION}: {self.age.mean():.2f}\n")
            self.damage[self.rng.integers(POPULATION)] = 1  # One UFO retires, so that evolution never stops.


def save(world: World) -> str:
    """Saves the oldest living UFO's brain under a new name. Returns a message for the screen."""
    number = 1
    while (path := Path(f"brain_{number}.json")).exists():
        number += 1
    genome = world.genomes[world.age.argmax()]
    weights = [genome[:32].reshape(4, 8).tolist(), genome[32:].reshape(2, 5).tolist()]
    path.write_text(json.dumps(HEADER | {"weights": weights}))
    return f"Saved {path}"


def load(world: World) -> str:
    """Gives every UFO the brain in the newest brain_*.json. Returns a message for the screen."""
    path = max(Path().glob("brain_*.json"), key=lambda file: file.stat().st_mtime, default=None)
    if path is None:
        return "Nothing to load yet: press S first"
    try:
        brain = json.loads(path.read_text())
        if any(brain[key] != HEADER[key] for key in ("scenario", "layers", "activation", "bias")):
            return f"{path} is another kind of brain"
        world.genomes[:] = np.concatenate(brain["weights"], axis=None).reshape(GENES)
    except (OSError, ValueError, KeyError, TypeError):
        return f"{path} is not a brain file"
    return f"Every UFO now has {path}"


def draw(screen: pygame.Surface, font: pygame.font.Font, world: World, message: str) -> None:
    """Draws the arena at half size. The top performer is gold, and a UFO reddens as it takes damage."""
    screen.fill("#0b1026")
    pygame.draw.rect(screen, "#39456e", (12, 12, *(ARENA / 2 - 24)), width=2, border_radius=6)
    for ufo, (x, y) in enumerate(world.position / 2):
        hull = pygame.Color("#7f9cc9").lerp("tomato", world.damage[ufo])
        pygame.draw.ellipse(screen, "#c9f2ff", (x - 6, y - 7, 12, 11))
        pygame.draw.ellipse(screen, "gold" if ufo == world.age.argmax() else hull, (x - 12, y - 2, 24, 9))
    text = f"Generation {world.ticks // GENERATION + 1}     Average time alive {world.age.mean():.0f} s"
    screen.blit(font.render(f"{text}     S save     L load     {message}", True, "#dbe4ff"), (14, 544))
    pygame.display.flip()


def main() -> None:
    """Runs the main loop until the window is closed."""
    pygame.init()
    pygame.display.set_caption("UFO evolution")
    screen = pygame.display.set_mode((960, 576))
    font, clock = pygame.font.Font(None, 24), pygame.time.Clock()
    world, message = World(SEED), ""
    while not pygame.event.get(pygame.QUIT):
        for event in pygame.event.get(exclude=pygame.QUIT):
            if event.type == pygame.KEYDOWN and event.key == pygame.K_s:
                message = save(world)
            if event.type == pygame.KEYDOWN and event.key == pygame.K_l:
                message = load(world)
        world.step()
        draw(screen, font, world, message)
        clock.tick(FPS)


if __name__ == "__main__":
    main()
