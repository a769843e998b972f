"""classic: stay alive. tick.py has the rules in plain code, and docs/scenarios.md in words.

It is based on "Experiments in AI: Evolution" by that games guy.
"""
