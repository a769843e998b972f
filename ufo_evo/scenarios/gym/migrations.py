"""A task that an older format version stored keeps the defaults of its time."""

DEFAULTS_OF_VERSION_2 = {
    "shared_starts": False,
    "add_episode_every": 0,
    "shrink_observations": False,
    "bias_scale": 1.0,
}
