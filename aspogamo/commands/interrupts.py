"""Ctrl-C always stops a command, even where a library turns it into another error or swallows it."""

import _thread
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

RETRY_S = 0.05


@contextmanager
def stopping_on_ctrl_c() -> Iterator[None]:
    """Whatever fails after a Ctrl-C is raised as `click.Abort`. Compiled modules fail so while they load."""
    if threading.current_thread() is not threading.main_thread():  # only that one hears signals
        yield
        return
    was_pressed, usual_hook = threading.Event(), sys.unraisablehook

    def on_signal(*_: object) -> None:
        was_pressed.set()
        raise KeyboardInterrupt

    def on_swallowed(unraisable: Any) -> None:
        """As in a callback from the compiler, which cannot pass an exception on."""
        if isinstance(unraisable.exc_value, KeyboardInterrupt):
            threading.Timer(RETRY_S, _thread.interrupt_main).start()
        else:
            usual_hook(unraisable)

    usual_handler, sys.unraisablehook = signal.signal(signal.SIGINT, on_signal), on_swallowed
    try:
        yield
    except Exception as error:
        if was_pressed.is_set():
            raise click.Abort from error
        raise
    finally:
        signal.signal(signal.SIGINT, usual_handler)
        sys.unraisablehook = usual_hook
