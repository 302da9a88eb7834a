"""The speeds at which one kind of running becomes the next."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SpeedBands:
    jog_km_h: float = 7.0
    run_km_h: float = 15.0
    fast_km_h: float = 20.0
    sprint_km_h: float = 25.0
