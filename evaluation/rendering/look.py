"""Colours, light and picture quality."""

from dataclasses import dataclass

Colour = tuple[int, int, int]  # blue, green, red


@dataclass(frozen=True)
class Kit:
    shirt: Colour
    shorts: Colour
    socks: Colour


@dataclass(frozen=True)
class Look:
    grass_bgr: Colour = (58, 128, 92)
    mowing: float = 0.045  # how much lighter and darker the mown bands are
    line_opacity: float = 0.85
    other_lines: bool = False  # of two small pitches, in yellow, across the halves
    shadow_m: tuple[float, float] = (0.55, 0.3)  # where the shadow of a point 1 m high falls
    shadow_opacity: float = 0.35
    blur_px: float = 0.55  # of the lens, as a standard deviation
    noise: float = 0.0  # of the sensor, as a standard deviation in grey levels
    home: Kit = Kit((40, 35, 205), (235, 235, 235), (40, 35, 205))
    away: Kit = Kit((235, 200, 150), (80, 35, 25), (235, 200, 150))
    home_goalkeeper: Kit = Kit((30, 140, 250), (30, 140, 250), (30, 140, 250))
    away_goalkeeper: Kit = Kit((170, 50, 150), (170, 50, 150), (170, 50, 150))
    official: Kit = Kit((50, 225, 235), (28, 28, 28), (28, 28, 28))
    seed: int = 0  # of the grass, the crowd, the boards and the noise

    def kit(self, team: str, role: str) -> Kit:
        return getattr(self, f"{team}_goalkeeper" if role == "goalkeeper" else team)
