"""classic: stay alive. tick.py has the rules in plain code, and docs/scenarios.md in words.

After "Experiments in AI: Evolution" by that games guy.
"""
