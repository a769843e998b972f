"""Optimisers and their operators. They are plain NumPy, and know about genomes and fitness but not UFOs."""
