"""High dynamic range (ITU-R BT.2100), brought to the levels and colours of ordinary video."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

PQ, HLG = 16, 18  # transfer codes of ITU-T H.273
BT709_PRIMARIES = 1
# Broadcasts put white at 203 cd/m² (BT.2408), and converters often at 100. Both must come out near white.
WHITE_CD_M2 = 150.0
KNEE = 0.6  # of white; brighter light is compressed, so that a sunlit ball still stands out from sunlit grass
GAMMA = 2.4  # BT.1886
HLG_PEAK_CD_M2, HLG_SYSTEM_GAMMA = 1000.0, 1.2
LEVELS = 2**16  # of linear light
# Linear BT.2020 to BT.709 (BT.2407), in BGR order.
NARROWING = np.array([[1.1187, -0.1006, -0.0182], [-0.0083, 1.1329, -0.1246], [-0.0728, -0.5876, 1.6605]])


@dataclass(frozen=True, eq=False)
class ToneMap:
    to_light: np.ndarray  # by 8-bit signal
    to_signal: np.ndarray  # by level of light
    is_wide_gamut: bool

    def bgr(self, coded: np.ndarray) -> np.ndarray:
        light = cv2.LUT(coded, self.to_light)
        narrowed: np.ndarray = cv2.transform(light, NARROWING) if self.is_wide_gamut else light
        return self.to_signal.take(narrowed)

    def grey(self, coded: np.ndarray) -> np.ndarray:
        return cv2.LUT(coded, self.to_signal[self.to_light])


@cache
def tone_map(transfer: int, primaries: int) -> ToneMap | None:
    """None for ordinary video."""
    if transfer not in (PQ, HLG):
        return None
    light = (_pq_cd_m2 if transfer == PQ else _hlg_cd_m2)(np.linspace(0, 1, 256)) / WHITE_CD_M2
    over = np.maximum(light - KNEE, 0)
    light += over / (1 + over / (1 - KNEE)) - over
    signal = np.linspace(0, 1, LEVELS) ** (1 / GAMMA)
    to_light, to_signal = np.rint((LEVELS - 1) * light).astype(np.uint16), np.rint(255 * signal).astype(np.uint8)
    return ToneMap(to_light, to_signal, primaries != BT709_PRIMARIES)


def _pq_cd_m2(signal: np.ndarray) -> np.ndarray:
    """BT.2100, table 4."""
    root = signal ** (32 / 2523)
    return 10_000 * (np.maximum(root - 107 / 128, 0) / (2413 / 128 - 2392 / 128 * root)) ** (8192 / 1305)


def _hlg_cd_m2(signal: np.ndarray) -> np.ndarray:
    """BT.2100, table 5, with the system's gamma applied to each primary."""
    scene = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12)
    return HLG_PEAK_CD_M2 * scene**HLG_SYSTEM_GAMMA
