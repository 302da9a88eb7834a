#!/usr/bin/env python3
"""Install aspogamo in .venv with the locked versions, then track the sample video, or run the tests."""

import argparse
import os
import re
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LOCK = ROOT / "requirements.lock"
ENVIRONMENT = Path(os.environ.get("ASPOGAMO_VENV", ROOT / ".venv")).absolute()
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 11)
PIP = ("-m", "pip", "--disable-pip-version-check", "--quiet")


def run(*arguments: object) -> None:
    """Run the environment's Python, and stop if it fails: it has said why."""
    if exit_code := subprocess.call([PYTHON, *map(str, arguments)], cwd=ROOT):
        sys.exit(exit_code)


def works(*arguments: str) -> bool:
    return PYTHON.exists() and subprocess.run([PYTHON, *arguments], capture_output=True).returncode == 0


def install(extras: str) -> None:
    print(f"Installing into {ENVIRONMENT}; the first time takes a few minutes.", flush=True)
    if not works(*PIP, "--version"):
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    if works(*PIP, "show", "opencv-python-headless"):  # the two builds share one folder, so only one may be there
        run(*PIP, "uninstall", "--yes", "opencv-python-headless", "opencv-python")
    run(*PIP, "install", "--constraint", LOCK, "--editable", f".[{extras}]")
    if not works("-c", "import cv2"):
        print("This machine lacks the libraries for windows (libgl1, libglib2.0-0), so OpenCV is installed without.")
        version = re.findall(r"^opencv-python==(\S+)", LOCK.read_text(), re.MULTILINE)[0]
        run(*PIP, "uninstall", "--yes", "opencv-python")
        run(*PIP, "install", "--no-deps", f"opencv-python-headless=={version}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--test", action="store_true", help="install the development tools too, and run the tests")
    arguments = parser.parse_args()
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("aspogamo needs Python {}.{} or later".format(*OLDEST_PYTHON))
    if arguments.test:
        install("dev")
        run("-m", "pytest")
    else:
        install("kloppy")
        print("Tracking the sample. The first run also compiles, which takes about a minute.", flush=True)
        run("-m", "aspogamo.cli", "track", "sample_videos/sample.mp4")
        print("Track your own video with: scripts/track_video.py match.mp4")


if __name__ == "__main__":
    main()
