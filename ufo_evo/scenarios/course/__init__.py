"""course: feel the way along a track. tick.py has the rules in plain code, and docs/course.md in words.

It is based on the obstacle prototype by Ezekiel Marcelino (github.com/ezekiel-hls/another_nn_in_gms).
"""
