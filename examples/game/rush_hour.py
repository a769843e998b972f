"""Rush hour: collect coins with the arrow keys, in a crowd that an exported brain steers.

It needs only pygame and traffic_brain.py, which comes from:

    python -m ufo_evo export champion --scenario traffic --to python --out examples/game/traffic_brain.py
"""

import random
from dataclasses import dataclass, field

import pygame
import traffic_brain as brain
from pygame import Vector2

WIDTH, HEIGHT = 1100, 660


@dataclass
class Agent:
    position: Vector2
    goal: Vector2
    velocity: Vector2 = field(default_factory=Vector2)
    arrivals: int = 0

    def wish_among(self, agents: list["Agent"]) -> Vector2:
        others = [(*other.position, *other.velocity) for other in agents if other is not self]
        return Vector2(brain.steer(*self.position, *self.velocity, *self.goal, WIDTH, HEIGHT, others))

    def move(self, wish: Vector2) -> None:
        """As the header of traffic_brain.py says."""
        self.velocity.move_towards_ip(wish, brain.MAX_ACCELERATION / brain.TICK_RATE)
        self.position += self.velocity / brain.TICK_RATE


def play(frames: int | None = None) -> int:
    """Returns how many goals were reached, by anyone."""
    rng = random.Random(1)

    def anywhere() -> Vector2:
        return Vector2(rng.uniform(100, WIDTH - 100), rng.uniform(100, HEIGHT - 100))

    pygame.display.init()
    screen, clock = pygame.display.set_mode((WIDTH, HEIGHT)), pygame.Clock()
    agents = [
        Agent(Vector2(x, y), anywhere()) for x in range(100, WIDTH, 150) for y in range(100, HEIGHT, 150)
    ]
    player, frame = agents[0], 0
    while frame != frames and not any(event.type == pygame.QUIT for event in pygame.event.get()):
        keys = pygame.key.get_pressed()
        arrows = Vector2(keys[pygame.K_RIGHT] - keys[pygame.K_LEFT], keys[pygame.K_DOWN] - keys[pygame.K_UP])
        own = arrows.normalize() * brain.MAX_SPEED if arrows else arrows
        wishes = [own if agent is player else agent.wish_among(agents) for agent in agents]
        screen.fill("#0a0e1e")
        pygame.draw.circle(screen, "#f0e442", player.goal, 10)
        for agent, wish in zip(agents, wishes, strict=True):
            agent.move(wish)
            if agent.position.distance_to(agent.goal) < brain.REACH:
                agent.goal, agent.arrivals = anywhere(), agent.arrivals + 1
            pygame.draw.circle(
                screen, "white" if agent is player else "#56b4e9", agent.position, brain.RADIUS
            )
        pygame.display.set_caption(f"Rush hour: {player.arrivals} coins (arrow keys)")
        pygame.display.flip()
        clock.tick(brain.TICK_RATE)
        frame += 1
    return sum(agent.arrivals for agent in agents)


if __name__ == "__main__":
    play()
