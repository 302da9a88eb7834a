"""The kits of a match: colour classes for each one's shirt, shorts and socks (ASPOGAMO, section 4.1)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from aspogamo.colour.grass import Grass
from aspogamo.colour.grouping import group_by_kit, looks, other_looks
from aspogamo.colour.mixture import ColourClass
from aspogamo.colour.outfits import PARTS, Outfits, to_lab
from aspogamo.colour.words import Bgr
from aspogamo.errors import InputError
from aspogamo.football.people import AWAY, CLASSES, GOALKEEPER, HOME, OFFICIAL, People, Score
from aspogamo.video.picture import Picture

COMPONENTS = (4, 3, 2)  # shirt, shorts, socks: stripes, numbers, sun and shade
BRIGHTNESS_SPREAD = 0.12  # a player turns to and from the light
SAMPLE_PIXELS = 700  # of a part, to fit or refine it
REFINE_RATE = 0.3  # share of a change of light that one picture is trusted for
MIN_SHIRT_IN_VIEW = 0.8
MIN_PEOPLE = 4  # fewer cannot show two teams
MAX_PEOPLE = 300  # grouping takes their cube
ALIKE_DISTANCE = 14.0  # CIELAB, between two teams' mean shirts and between their shorts
MUDDY_BGR = (75, 115, 100)  # what any kit tends to in a blurred picture of grass
MUDDY_REACH = 80.0  # colours further than this from it are the kit's own
SHARP_QUANTILE = 0.6  # of heights: the nearer wearers show a shirt's true colour
CHROMA_COST = 0.4  # of lightness: white is lighter than any colour, however that glares
SAME_SHIRTS = 0.5  # two surveys saw the same teams if their shirts pair this much better one way round
KEEPER_GAP = 0.5  # heights by which a keeper usually stands left or right of both teams

# The colours of anything at all: mostly near the greys, but none impossible.
ANY_COLOUR = ColourClass(
    np.full(2, 0.5), np.full((2, 3), 125.0), np.array([22**2 * np.eye(3) + 60**2, 90**2 * np.eye(3)])
)


@dataclass(frozen=True, eq=False)
class Kit:
    wearer: int  # index into CLASSES
    parts: tuple[ColourClass, ...]  # as PARTS
    main_bgr: Bgr | None = None  # of the shirt, where whole shirts were seen

    @classmethod
    def from_outfits(cls, wearer: int, outfits: Outfits, heights_px: np.ndarray) -> Self:
        kit = cls.from_pixels(wearer, {part: outfits.pixels(index, SAMPLE_PIXELS) for index, part in enumerate(PARTS)})
        return replace(
            kit, main_bgr=whole_bgr(outfits[heights_px >= np.quantile(heights_px, SHARP_QUANTILE)].shirt_bgr())
        )

    @classmethod
    def from_pixels(cls, wearer: int, pixels: Mapping[str, np.ndarray]) -> Self:
        """Learn from (n, 3) BGR pixels by part. A part with none may be any colour."""
        parts = (
            ColourClass.learn(pixels[part], components, BRIGHTNESS_SPREAD) if len(pixels.get(part, ())) else ANY_COLOUR
            for part, components in zip(PARTS, COMPONENTS, strict=True)
        )
        return cls(wearer, tuple(parts))

    @cached_property
    def mean_bgr(self) -> np.ndarray:
        """The colour of each part: a mean in which components muddied by the grass count for little."""
        gaps = [np.linalg.norm(part.means - MUDDY_BGR, axis=1).clip(1, MUDDY_REACH) for part in self.parts]
        weights = [part.weights * gap**2 for part, gap in zip(self.parts, gaps, strict=True)]
        return np.array([each @ part.means / each.sum() for each, part in zip(weights, self.parts, strict=True)])

    @property
    def shirt_bgr(self) -> Bgr:
        return self.main_bgr or whole_bgr(self.mean_bgr[0])

    @property
    def lightness(self) -> float:
        lightness, *tint = to_lab(np.array(self.shirt_bgr))
        return float(lightness - CHROMA_COST * np.hypot(*tint))

    def refined(self, outfits: Outfits) -> Self:
        """The same kit, moved towards its look on these wearers."""
        parts = (
            part.refined(outfits.pixels(index, SAMPLE_PIXELS), REFINE_RATE) for index, part in enumerate(self.parts)
        )
        return replace(self, parts=tuple(parts))


@dataclass(frozen=True, eq=False)
class Kits:
    """Home's kit, away's, and those of any keepers and officials that are known."""

    each: tuple[Kit, ...]
    home_is_painted: bool = False  # the user has said which team is home

    def __post_init__(self) -> None:
        if [kit.wearer for kit in self.each[:2]] != [HOME, AWAY]:
            raise InputError("The kits of both teams are needed, home and away.")

    @classmethod
    def from_pixels(cls, painted: Mapping[str, Mapping[str, np.ndarray]], learned: "Kits | None" = None) -> Self:
        """Kits from painted pixels, by class and part. `learned` supplies the classes that were not painted."""
        kits = [Kit.from_pixels(CLASSES.index(name), pixels) for name, pixels in painted.items()]
        teams = [kit for kit in kits if kit.wearer in (HOME, AWAY)]
        if learned is not None:
            if teams and learned._distances(teams[0]).argmin() != teams[0].wearer:
                learned = learned._swapped()
            kits += [kit for kit in learned.each if CLASSES[kit.wearer] not in painted]
        return cls(
            tuple(sorted(kits, key=lambda kit: kit.wearer)), bool(teams or (learned and learned.home_is_painted))
        )

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        kits = (
            Kit(
                CLASSES.index(kit["wearer"]),
                tuple(ColourClass.from_dict(kit[part]) for part in PARTS),
                kit.get("main_bgr") and whole_bgr(kit["main_bgr"]),
            )
            for kit in stored["each"]
        )
        return cls(tuple(kits), bool(stored.get("home_is_painted")))

    def to_dict(self) -> dict[str, Any]:
        each = [
            {"wearer": CLASSES[kit.wearer], "main_bgr": kit.main_bgr}
            | dict(zip(PARTS, map(ColourClass.to_dict, kit.parts), strict=True))
            for kit in self.each
        ]
        return {"each": each, "home_is_painted": self.home_is_painted}

    @property
    def display_bgr(self) -> dict[str, Bgr]:
        """The shirt colour of each class that has a kit."""
        return {CLASSES[kit.wearer]: kit.shirt_bgr for kit in reversed(self.each)}

    @property
    def alike(self) -> bool:
        """Whether neither shirts nor shorts tell the teams apart."""
        home, away = (to_lab(kit.mean_bgr[:2]) for kit in self.each[:2])
        return bool(np.linalg.norm(home - away, axis=1).max() < ALIKE_DISTANCE)

    @property
    def home_lighter_by(self) -> float:
        return self.each[HOME].lightness - self.each[AWAY].lightness

    def ordered_as(self, other: "Kits") -> Self:
        """With the same home team as other kits have, if they are of the same teams."""
        distances = np.array([self._distances(kit) for kit in other.each[:2]])
        return self._swapped() if np.trace(distances[::-1]) < SAME_SHIRTS * np.trace(distances) else self

    def _distances(self, kit: Kit) -> np.ndarray:
        """From each team's shirt to a kit's."""
        shirts = to_lab(np.array([each.shirt_bgr for each in (kit, *self.each[:2])]))
        return np.linalg.norm(shirts[1:] - shirts[0], axis=1)

    def _swapped(self) -> Self:
        home, away, *others = self.each
        return type(self)((replace(away, wearer=HOME), replace(home, wearer=AWAY), *others))


def whole_bgr(colour: Sequence[float] | np.ndarray) -> Bgr:
    blue, green, red = (round(float(level)) for level in colour)
    return blue, green, red


def learn_kits(sightings: Sequence[tuple[Picture, People]], grass: Grass) -> Kits | None:
    """Kits from the people in one or more pictures; None if too few stand clear. Home has the lighter shirt."""
    sure = [(picture, people.boxes[people.scores >= Score.SURE]) for picture, people in sightings]
    sure = [(picture, boxes) for picture, boxes in sure if len(boxes)]
    if not sure:
        return None
    outfits = Outfits.joined([Outfits.of(picture, boxes, grass, np.ones(len(boxes), bool)) for picture, boxes in sure])
    clear = np.flatnonzero(outfits.shirt_in_view >= MIN_SHIRT_IN_VIEW)
    if len(clear) < MIN_PEOPLE:
        return None
    clear = np.random.default_rng(0).permutation(clear)[:MAX_PEOPLE]
    heights_px = np.concatenate([boxes[:, 3] for _, boxes in sure])
    groups = [
        clear[group] for group in group_by_kit(looks(outfits[clear]), other_looks(outfits[clear], heights_px[clear]))
    ]
    gaps = _gaps_beyond_teams([boxes for _, boxes in sure], np.concatenate(groups[:2]))
    wearers = [HOME, AWAY] + [GOALKEEPER if np.median(gaps[group]) > KEEPER_GAP else OFFICIAL for group in groups[2:]]
    kits = Kits(
        tuple(
            Kit.from_outfits(wearer, outfits[group], heights_px[group])
            for wearer, group in zip(wearers, groups, strict=True)
        )
    )
    return kits if kits.home_lighter_by >= 0 else kits._swapped()


def _gaps_beyond_teams(boxes_by_picture: list[np.ndarray], team_rows: np.ndarray) -> np.ndarray:
    """How many heights each person stands to the left or right of all the team players in their picture."""
    pictures = np.repeat(np.arange(len(boxes_by_picture)), [len(boxes) for boxes in boxes_by_picture])
    boxes = np.concatenate(boxes_by_picture)
    across = boxes[:, 0] + boxes[:, 2] / 2
    together = pictures[:, None] == pictures[team_rows]
    offsets = across[:, None] - across[team_rows]
    right, left = (np.where(together, side * offsets, np.inf).min(axis=1) for side in (1, -1))
    return np.where(together.any(axis=1), np.maximum(right, left), 0) / boxes[:, 3]
