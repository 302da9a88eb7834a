#!/usr/bin/env python3
"""`aspogamo track`, from a checkout:  scripts/track_video.py match.mp4

It uses the checkout's own environment if the Python that started it has no aspogamo.
"""

import sys
from importlib.util import find_spec

from set_up import PYTHON, call

if __name__ == "__main__":
    if find_spec("aspogamo"):
        from aspogamo.cli import main

        sys.exit(main(["track", *sys.argv[1:]]))
    if not PYTHON.exists():
        sys.exit("aspogamo is not set up yet: run python3 scripts/set_up.py")
    sys.exit(call(PYTHON, "-m", "aspogamo.cli", "track", *sys.argv[1:]))
