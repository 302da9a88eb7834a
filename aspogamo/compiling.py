"""Compiled functions, made as the back end makes its own."""

from interpolation.compiling import compiled

__all__ = ["compiled", "warm_up"]


@compiled()
def warm_up() -> None:
    """The first compiled call starts Numba's runtime, so it is worth making while there is nothing else to do."""
