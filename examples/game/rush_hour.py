"""Rush hour: collect coins with the arrow keys, in a crowd that steps aside for you.

It needs only pygame and crowd.py, which comes from:

    python -m ufo_evo export champion --scenario crowd --out examples/game/crowd.py
"""

import random

import pygame
from crowd import Agent, Crowd
from pygame import Rect, Vector2

FLOOR = Rect(0, 0, 1100, 660)
PILLARS = [Rect(x, y, 24, 24) for x in (263, 538, 813) for y in (208, 428)]


def sides(box: Rect) -> list[tuple[int, ...]]:
    corners = [box.topleft, box.topright, box.bottomright, box.bottomleft]
    return [(*start, *end) for start, end in zip(corners, corners[1:] + corners[:1], strict=True)]


def walk(player: Agent, dt: float) -> None:
    """The player does not yield, so the game moves it and the crowd only sees it."""
    keys = pygame.key.get_pressed()
    arrows = Vector2(keys[pygame.K_RIGHT] - keys[pygame.K_LEFT], keys[pygame.K_DOWN] - keys[pygame.K_UP])
    velocity = arrows.normalize() * player.max_speed if arrows else arrows
    x, y = (player.x, player.y) + velocity * dt
    body = Rect(x, y, 0, 0).inflate(2 * player.radius, 2 * player.radius)
    if FLOOR.contains(body) and not body.collidelistall(PILLARS):
        player.x, player.y, player.vx, player.vy = x, y, *velocity
    else:
        player.vx = player.vy = 0


def play(frames: int | None = None) -> int:
    """Returns how many goals were reached, by anyone."""
    rng = random.Random(1)

    def anywhere() -> tuple[float, float]:
        spot = rng.uniform(60, FLOOR.width - 60), rng.uniform(60, FLOOR.height - 60)
        return anywhere() if Rect(spot, (0, 0)).inflate(80, 80).collidelistall(PILLARS) else spot

    crowd = Crowd([side for box in (FLOOR, *PILLARS) for side in sides(box)])
    player, *_ = agents = [
        Agent(x, y, radius=rng.uniform(12, 22), max_speed=rng.uniform(90, 130), goal=anywhere())
        for x in range(70, FLOOR.width, 137)
        for y in range(60, FLOOR.height, 110)
    ]
    player.yields, player.max_speed = False, 170

    pygame.display.init()
    screen, clock = pygame.display.set_mode(FLOOR.size), pygame.Clock()
    frame = arrivals = coins = 0
    while frame != frames and not any(event.type == pygame.QUIT for event in pygame.event.get()):
        dt = clock.tick(60) / 1000
        walk(player, dt)
        crowd.step(agents, dt)
        screen.fill("#0a0e1e")
        for pillar in PILLARS:
            pygame.draw.rect(screen, "#46548a", pillar)
        pygame.draw.circle(screen, "#f0e442", player.goal, 10)
        for agent in agents:
            if Vector2(agent.x, agent.y).distance_to(agent.goal) < 1.5 * agent.radius:
                agent.goal, arrivals, coins = anywhere(), arrivals + 1, coins + (agent is player)
            colour = "white" if agent is player else "#56b4e9"
            pygame.draw.circle(screen, colour, (agent.x, agent.y), agent.radius)
        pygame.display.set_caption(f"Rush hour: {coins} coins (arrow keys)")
        pygame.display.flip()
        frame += 1
    return arrivals


if __name__ == "__main__":
    play()
