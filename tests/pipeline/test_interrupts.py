"""Ctrl-C while a library is loading or compiling."""

import signal
import time

import pytest

import aspogamo
from aspogamo.cli import main


def as_another_error():
    try:
        signal.raise_signal(signal.SIGINT)
    except KeyboardInterrupt:
        raise ImportError("initialization failed") from None


def swallowed():
    class Finalised:
        def __del__(self):
            signal.raise_signal(signal.SIGINT)

    Finalised()
    for _ in range(1000):
        time.sleep(0.01)


@pytest.mark.parametrize("library", [as_another_error, swallowed])
def test_it_stops_the_command_in_one_line(monkeypatch, capsys, library):
    monkeypatch.setitem(vars(aspogamo), "interpolate", lambda *_, **__: library())
    assert main(["interpolate", "observations.csv"]) == 130
    assert capsys.readouterr().err.strip().startswith("Stopped.")
