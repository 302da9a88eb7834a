"""How the passes say how far they are."""

from collections.abc import Callable

OnProgress = Callable[[str, float], None]  # the stage's name, and the share of it that is done


def quietly(stage: str, share: float) -> None:
    """Report to nobody."""
