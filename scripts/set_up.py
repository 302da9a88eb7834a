#!/usr/bin/env python3
"""Install aspogamo in .venv, then track the sample video, open the app, or run the tests."""

import argparse
import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LOCK = ROOT / "requirements.lock"
ENVIRONMENT = Path(os.environ.get("ASPOGAMO_VENV", ROOT / ".venv")).absolute()
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = ENVIRONMENT / "aspogamo-ready.txt"  # what was last installed
SAMPLE_CACHE = ROOT / "sample_tracking" / ".aspogamo" / "cache"
OLDEST_PYTHON, NEWEST_PYTHON = (3, 11), (3, 14)
# The libraries have wheels from these versions of macOS on. The locked ones need a later Mac.
OLDEST_MACOS, LOCKED_MACOS = {"arm64": 13, "x86_64": 14}, 15
NEWEST_PYTHON_ON_OLDER_MACS = (3, 13)
PLATFORMS = ("win-amd64", "linux-x86_64", "linux-aarch64")
PIP = ("-m", "pip", "--disable-pip-version-check", "--quiet")
# Each process starts on a run of neighbouring tests, which share fixtures. Each also compiles, so more gain little.
ON_SEVERAL_CORES = ("--numprocesses", "logical", "--maxprocesses", "4", "--dist", "worksteal")


def takes_the_lock(machine: str, macos: int) -> bool:
    return not macos or (machine == "arm64" and macos >= LOCKED_MACOS)


def refusal(build: str, machine: str, macos: int, python: "tuple[int, ...]") -> str:
    """Why aspogamo cannot be installed here, if so. `build` is Python's own platform, and `macos` is 0 elsewhere."""
    newest = NEWEST_PYTHON if takes_the_lock(machine, macos) else NEWEST_PYTHON_ON_OLDER_MACS
    if macos and macos < OLDEST_MACOS[machine]:
        return f"aspogamo needs macOS {OLDEST_MACOS[machine]} or later on this Mac, which has {macos}"
    if not macos and build not in PLATFORMS:
        return f"aspogamo needs Python for 64-bit Windows (x64), macOS or Linux, and this one is for {build}"
    if not OLDEST_PYTHON <= python <= newest:
        return "aspogamo needs Python {}.{} to {}.{} here, not {}.{}".format(*OLDEST_PYTHON, *newest, *python)
    return ""


def run(*arguments: object) -> None:
    """Run the environment's Python, and stop if it fails: it has said why."""
    if exit_code := call(PYTHON, *arguments, cwd=ROOT):
        sys.exit(exit_code)


def call(*command: object, cwd: "Path | None" = None) -> int:
    """The command's exit code. Ctrl-C reaches the command too, and it is given the time to stop in its own way."""
    process = subprocess.Popen([str(word) for word in command], cwd=cwd)
    while True:
        try:
            return process.wait()
        except KeyboardInterrupt:
            continue


def works(*arguments: str) -> bool:
    return PYTHON.exists() and subprocess.run([PYTHON, *arguments], capture_output=True).returncode == 0


def install(extras: str, is_locked: bool) -> None:
    print(f"Installing into {ENVIRONMENT}; the first time takes a few minutes.", flush=True)
    if not works(*PIP, "--version"):
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    if works(*PIP, "show", "opencv-python-headless"):  # the two builds share one folder, so only one may be there
        run(*PIP, "uninstall", "--yes", "opencv-python-headless", "opencv-python")
    versions = ("--constraint", LOCK) if is_locked else ("--only-binary", ":all:")
    run(*PIP, "install", *versions, "--editable", f".[{extras}]")
    for pointer in ENVIRONMENT.glob("[Ll]ib/**/site-packages/*aspogamo.pth"):
        # It is written in UTF-8 and read in Windows' own code page, which loses a folder with accents.
        pointer.write_text(f"import sys; sys.path.append({str(ROOT)!a})\n", encoding="ascii")
    if sys.platform == "linux" and not works("-c", "import cv2"):
        print("This machine lacks the libraries for windows (libgl1, libglib2.0-0), so OpenCV is installed without.")
        version = re.findall(r"^opencv-python==(\S+)", LOCK.read_text(encoding="utf-8"), re.MULTILINE)[0]
        run(*PIP, "uninstall", "--yes", "opencv-python")
        run(*PIP, "install", "--no-deps", f"opencv-python-headless=={version}")


def set_up(is_locked: bool, stamp: str) -> None:
    install("kloppy", is_locked)
    print("Tracking the sample. This also compiles, so that your own first video need not.", flush=True)
    run("-m", "compileall", "-q", "aspogamo", "interpolation")
    shutil.rmtree(SAMPLE_CACHE, ignore_errors=True)  # a pass that is read from there compiles nothing
    run("-m", "aspogamo.cli", "track", "sample_videos/sample.mp4")
    STAMP.write_text(stamp, encoding="ascii")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    then = parser.add_mutually_exclusive_group()
    then.add_argument("--app", action="store_true", help="open the app, after setting up if that is needed")
    then.add_argument("--test", action="store_true", help="install the development tools too, and run the tests")
    arguments = parser.parse_args()
    machine, macos = platform.machine(), int(platform.mac_ver()[0].partition(".")[0] or 0)
    if reason := refusal(sysconfig.get_platform(), machine, macos, tuple(sys.version_info[:2])):
        sys.exit(reason)
    is_locked = takes_the_lock(machine, macos)
    stamp = hashlib.sha256(os.fsencode(ROOT) + LOCK.read_bytes() + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if arguments.test:
        install("dev", is_locked)
        run("-m", "pytest", *ON_SEVERAL_CORES)
    elif arguments.app:
        if not (PYTHON.exists() and STAMP.exists() and STAMP.read_text(encoding="ascii") == stamp):
            set_up(is_locked, stamp)
        run("-m", "aspogamo.cli", "app")
    else:
        set_up(is_locked, stamp)
        print("Open the app with --app, or track your own video with scripts/track_video.py match.mp4")


if __name__ == "__main__":
    main()
