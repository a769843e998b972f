"""crowd: get there, among walls and strangers. tick.py has the rules in plain code."""
