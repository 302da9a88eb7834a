"""How the passes say how far they are."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

OnProgress = Callable[[str, float], None]  # the stage's name, and the share of it that is done

log = logging.getLogger(__name__)


def quietly(stage: str, share: float) -> None:
    """Report to nobody."""


@contextmanager
def logged_stage(name: str) -> Iterator[None]:
    """Log the start of a block or a function, and how long it took."""
    log.info("%s: started", name)
    started_s = time.monotonic()
    yield
    log.info("%s: took %.1f s", name, time.monotonic() - started_s)
