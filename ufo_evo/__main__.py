import gc
import os
import sys

if __name__ == "__main__":
    # `python -m` puts the present folder first, where a user's random.py would run in place of Python's.
    here = sys.path.pop(0)
    installed = next((at for at, path in enumerate(sys.path) if path.endswith("-packages")), 0)
    # A checkout must still come before an installed copy.
    is_checkout = __file__.startswith(here + os.sep + "ufo_evo" + os.sep)
    sys.path.insert(installed if is_checkout else len(sys.path), here)
    os.environ["PYTHONSAFEPATH"] = "1"  # the same for workers, until they are handed this path

    # Loading Numba makes a million objects and no garbage. Searching them often would slow the start.
    gc.set_threshold(20_000)

    from ufo_evo.cli import main

    status = main()
    gc.freeze()  # the same at the exit
    raise SystemExit(status)
