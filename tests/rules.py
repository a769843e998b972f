"""The rules in plain NumPy, with the default numbers written out. The compiled ticks are held to these."""

import numpy as np

from ufo_evo.network import NeuralNetwork

SIZE = np.array([1920, 1080])


def pairwise(position):
    """Offsets (UFO, other, 2), and distances that are infinite from a UFO to itself."""
    offset = position[None] - position[:, None]
    return offset, np.linalg.norm(offset, axis=2) + np.diag(np.full(len(position), np.inf))


def wall_distances(position):
    return np.concatenate([position, SIZE - position], axis=1)[:, [0, 2, 1, 3]]


def classic_inputs(position, walls_alone=False, wall_sight=None):
    offset, distance = pairwise(position)
    inputs = np.zeros((len(position), 7))
    for i, j in enumerate(distance.argmin(axis=1)):
        if distance[i, j] < 100:
            inputs[i, :3] = *offset[i, j] / (distance[i, j] or 1), 1 - distance[i, j] / 100
        if distance[i, j] < 100 or walls_alone:
            inputs[i, 3:] = (1 - wall_distances(position)[i] / (wall_sight or SIZE.repeat(2))).clip(0)
    return inputs


def classic_tick(position, velocity, wish, energy, brains, s):
    velocity = s.smoothing * velocity + (1 - s.smoothing) * wish
    position = position + velocity / 60
    inputs = classic_inputs(position, s.sense_walls_alone, s.wall_sight)
    wish = np.array([brain(row) * 1400 / 60 for brain, row in zip(brains, inputs, strict=True)]).clip(-80, 80)
    energy = energy - (pairwise(position)[1] < 50).sum(axis=1) * 100 / 60
    at_wall = wall_distances(position).min(axis=1) < 50
    return position, velocity, wish, energy, np.where(at_wall, 1, np.where(energy < 1e-6, 2, 0))


def seek_fitness(brain, target=(224, 192)):
    x, y, heading, samples = 384.0, 192.0, 0.0, []
    for tick in range(1, 301):
        bearing = np.degrees(np.arctan2(y - target[1], target[0] - x))
        heading += 5 * float(brain([(heading - bearing + 180) % 360 - 180])[0])
        x, y = x + 3 * np.cos(np.radians(heading)), y - 3 * np.sin(np.radians(heading))
        if tick % 5 == 0:
            samples.append(np.hypot(x - target[0], y - target[1]))
    return -np.mean(samples)


def cut(vectors, limit):
    return vectors * limit / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), limit)


def traffic_tick(position, velocity, wish, waypoint):
    """The new position and velocity, and who delivers, touches a UFO and touches a wall."""
    velocity = velocity + cut(cut(wish, 80) - velocity, 8)
    position = position + velocity / 60
    delivers = np.linalg.norm(waypoint - position, axis=1) < 30
    touches = pairwise(position)[1].min(axis=1) < 50, wall_distances(position).min(axis=1) < 25
    return position, velocity, delivers, *touches


def brains_of(fleet):
    return [NeuralNetwork(fleet.topology, genome.copy()) for genome in fleet.genes.T]
