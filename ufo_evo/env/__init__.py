"""The scenarios as PettingZoo environments. docs/pettingzoo.md has the observations, actions and rewards."""
