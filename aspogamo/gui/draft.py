"""A calibration while it is being edited. Drafts never change, so undo is a list of them."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import cv2
import numpy as np

from aspogamo.camera.model import Camera
from aspogamo.camera.mount import Rig
from aspogamo.colour.grass import Grass
from aspogamo.colour.kits import Kits
from aspogamo.colour.light import Light
from aspogamo.colour.mixture import ColourClass
from aspogamo.colour.outfits import PARTS
from aspogamo.football.people import CLASSES
from aspogamo.football.pitch import Pitch
from aspogamo.pipeline.calibration import Calibration
from aspogamo.video.picture import Picture

LINE_COMPONENTS = 2  # in sun and in shade
LINE_SHARE = 0.25  # of the pixels under a stroke: the brightest, for no hand keeps a brush on so thin a line


class Pair(NamedTuple):
    pixel: np.ndarray
    landmark: str


class Brush(NamedTuple):
    """What is painted: grass, lines, or a part of the kit of one class of people."""

    subject: str
    part: str
    radius_px: float  # on screen, so zooming in makes it finer

    @property
    def label(self) -> str:
        return f"{self.subject} {self.part}".strip()


GRASS, LINES = Brush("grass", "", 12), Brush("lines", "", 2)
KIT_BRUSHES = [Brush(wearer, part, 2) for wearer in CLASSES for part in PARTS]


class Stroke(NamedTuple):
    brush: Brush
    frame: int
    path_px: np.ndarray  # (n, 2), in the picture
    radius_px: float

    def draw(self, image: np.ndarray, scale: float, colour: tuple[int, ...]) -> None:
        """Into an image that is `scale` times the picture's size."""
        path = (self.path_px[[0, *range(len(self.path_px))]] * scale).astype(np.int32)
        cv2.polylines(image, [path], False, colour, max(round(2 * self.radius_px * scale), 1))

    def colours(self, picture: Picture) -> np.ndarray:
        """The (n, 3) pixels that the stroke marks."""
        covered = np.zeros(picture.size_px[::-1], np.uint8)
        self.draw(covered, 1.0, (1,))
        colours = picture.bgr()[covered > 0]
        brightness = colours.sum(axis=1)
        return colours[brightness >= np.quantile(brightness, 1 - LINE_SHARE)] if self.brush == LINES else colours


@dataclass(frozen=True, eq=False)
class Draft:
    rig: Rig
    grass: Grass | None = None  # None while the survey has found none and none is painted
    lines: ColourClass | None = None
    kits: Kits | None = None
    light: Light | None = None
    pairs: dict[int, tuple[Pair, ...]] = field(default_factory=dict)  # by frame
    strokes: tuple[Stroke, ...] = ()
    paint: dict[Brush, np.ndarray] = field(default_factory=dict)  # the colours under all of a brush's strokes
    is_size_known: bool = True  # else the first clicks may measure the pitch

    @classmethod
    def of(cls, given: Calibration) -> Self:
        return cls(given.rig, given.grass, given.lines, given.kits, given.light)

    def with_pairs(self, frame: int, pairs: tuple[Pair, ...], first: Self) -> Self:
        """New pairs void the frame's camera. A mount that only it stood on goes too, unless `first` had it."""
        rig = replace(first.rig, pins={})
        for pinned, camera in self.rig.pins.items():
            rig = rig if pinned == frame else rig.with_pin(pinned, camera)
        rig = replace(rig, pitch=self.rig.pitch) if rig.pins else rig
        return replace(self, rig=rig, pairs=self.pairs | {frame: pairs})

    def with_pin(self, frame: int, camera: Camera, pitch: Pitch) -> Self:
        return replace(self, rig=replace(self.rig, pitch=pitch).with_pin(frame, camera))

    def with_stroke(self, stroke: Stroke, picture: Picture, first: Self) -> Self:
        """Whatever has been painted is learned from its paint alone. Other kits stay as the `first` draft had them."""
        brush, colours = stroke.brush, stroke.colours(picture)
        colours = np.concatenate([self.paint.get(brush, colours[:0]), colours])
        draft = replace(self, strokes=(*self.strokes, stroke), paint=self.paint | {brush: colours})
        if brush == GRASS:
            return replace(draft, grass=Grass.from_pixels(colours))
        if brush == LINES:
            return replace(draft, lines=ColourClass.learn(colours, LINE_COMPONENTS))
        kits: dict[str, dict[str, np.ndarray]] = {}
        for used in filter(draft.paint.__contains__, KIT_BRUSHES):
            kits.setdefault(used.subject, {})[used.part] = draft.paint[used]
        is_enough = first.kits is not None or kits.keys() >= {"home", "away"}
        return replace(draft, kits=Kits.from_pixels(kits, first.kits) if is_enough else None)

    def swatch(self, brush: Brush) -> np.ndarray | None:
        """The mean colour of what a brush paints, as far as it is known."""
        if brush in self.paint:
            return self.paint[brush].mean(axis=0)
        if brush in (GRASS, LINES):
            colours = self.grass.colours if brush == GRASS and self.grass else self.lines if brush == LINES else None
            return None if colours is None else colours.weights @ colours.means
        kits = [kit for kit in (self.kits.each if self.kits else ()) if CLASSES[kit.wearer] == brush.subject]
        is_repainted = any(used.subject == brush.subject for used in self.paint)
        return kits[0].mean_bgr[PARTS.index(brush.part)] if kits and not is_repainted else None
