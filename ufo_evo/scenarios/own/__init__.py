"""A user's own world, in plain NumPy. docs/own_world.md describes it.

The user sees `base` and `blocks`. `loading` finds the user's class, `checks` and `rules` read it, and
`flight` calls its code. `world` gives each species a fleet, and `scenario` scores it.
"""
