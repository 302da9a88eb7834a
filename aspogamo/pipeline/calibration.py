"""What holds for a whole match: the survey's result, and the file that the calibration window edits."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from aspogamo.camera.mount import Rig
from aspogamo.colour.grass import Grass
from aspogamo.colour.kits import Kits
from aspogamo.colour.light import Light
from aspogamo.colour.mixture import ColourClass
from aspogamo.files import document_text, read_document, whole_file

KIND, VERSION = "calibration", 2
COVERED, CLEAR = "#", "."  # the graphics mask is stored as rows of text


@dataclass(frozen=True, eq=False)
class Calibration:
    size_px: tuple[int, int]  # of the pictures that it was made on
    rig: Rig
    grass: Grass
    kits: Kits | None = None
    graphics_mask: np.ndarray | None = None  # small; true where graphics are burned in
    lines: ColourClass | None = None  # the paint's colours, if the user marked them
    video_key: str = ""  # the content key of the video that the colours and pins belong to
    light: Light | None = None  # where it changes, the colours are those of pictures that this has evened out

    @classmethod
    def load(cls, path: Path) -> Self:
        return read_document(path, KIND, VERSION, cls._from_dict, {1: _without_fisheyes})

    def save(self, path: Path) -> None:
        with whole_file(path) as partial:
            partial.write_text(self.text(), encoding="utf-8")

    def text(self) -> str:
        """The file's content."""
        mask = self.graphics_mask
        content = {
            "size_px": self.size_px,
            "rig": self.rig.to_dict(),
            "grass": self.grass.to_dict(),
            "kits": None if self.kits is None else self.kits.to_dict(),
            "graphics": None if mask is None else ["".join(row) for row in np.where(mask, COVERED, CLEAR)],
            "lines": None if self.lines is None else self.lines.to_dict(),
            "video_key": self.video_key,
            "light": None if self.light is None else self.light.to_dict(),
        }
        return document_text(KIND, VERSION, content)

    @classmethod
    def _from_dict(cls, content: dict[str, Any]) -> Self:
        width, height = content["size_px"]
        kits, graphics = content["kits"], content["graphics"]
        return cls(
            (int(width), int(height)),
            Rig.from_dict(content["rig"]),
            Grass.from_dict(content["grass"]),
            None if kits is None else Kits.from_dict(kits),
            None if graphics is None else np.array([list(row) for row in graphics]) == COVERED,
            None if content["lines"] is None else ColourClass.from_dict(content["lines"]),
            str(content["video_key"]),
            Light.from_dict(content["light"]) if content.get("light") else None,
        )


def _without_fisheyes(content: dict[str, Any]) -> dict[str, Any]:
    """Every lens of format 1 was a pinhole, and its pins have no number for that."""
    pins = [pin | {"parameters": [*pin["parameters"], 0.0]} for pin in content["rig"]["pins"]]
    return content | {"rig": content["rig"] | {"pins": pins}}
