"""Which machines set-up takes, and what reaches a Windows user."""

import subprocess
import sys
from pathlib import Path

import pytest

from aspogamo.commands.failures import report_error
from scripts.set_up import refusal, takes_the_lock

SCRIPTS = Path(__file__).parents[2] / "scripts"


@pytest.mark.parametrize(
    ("build", "machine", "macos", "python", "cause"),
    [
        ("win-amd64", "AMD64", 0, (3, 13), ""),
        ("win-amd64", "ARM64", 0, (3, 11), ""),
        ("win32", "AMD64", 0, (3, 12), "64-bit Windows"),
        ("linux-x86_64", "x86_64", 0, (3, 9), "3.11 to 3.14 here, not 3.9"),
        ("macosx-10.9-universal2", "arm64", 13, (3, 13), ""),
        ("macosx-10.9-universal2", "arm64", 12, (3, 13), "macOS 13 or later"),
        ("macosx-10.9-universal2", "x86_64", 13, (3, 13), "macOS 14 or later"),
        ("macosx-10.9-universal2", "x86_64", 15, (3, 14), "3.11 to 3.13"),
    ],
)
def test_a_machine_without_wheels_is_refused_in_one_line(build, machine, macos, python, cause):
    reason = refusal(build, machine, macos, python)
    assert cause in reason and bool(reason) == bool(cause) and "\n" not in reason


def test_only_machines_that_have_the_locked_wheels_are_held_to_them():
    machines = [("AMD64", 0), ("arm64", 15), ("arm64", 14), ("x86_64", 15)]
    assert [takes_the_lock(*machine) for machine in machines] == [True, True, False, False]


def test_the_script_hands_over_a_name_with_spaces_and_gives_back_the_exit_code(tmp_path):
    command = [sys.executable, "-S", "-E", SCRIPTS / "track_video.py", "Arsenal v Chelsea.mp4"]  # no aspogamo there
    done = subprocess.run(command, cwd=tmp_path, env={"ASPOGAMO_VENV": sys.prefix}, capture_output=True, text=True)
    assert done.returncode == 2 and "Arsenal v Chelsea.mp4" in done.stderr


def test_a_missing_runtime_on_windows_is_one_line_with_its_remedy(monkeypatch, capsys):
    monkeypatch.setattr(sys, "platform", "win32")
    assert report_error(ImportError("DLL load failed while importing onnxruntime_pybind11_state: not found.")) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert "Visual C++" in line
