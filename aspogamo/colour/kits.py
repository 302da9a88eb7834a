"""The kits of a match: colour classes for each one's shirt, shorts and socks (ASPOGAMO, section 4.1)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import webcolors

from aspogamo.colour.grass import Grass
from aspogamo.colour.grouping import group_by_kit, looks
from aspogamo.colour.mixture import ColourClass
from aspogamo.colour.outfits import PARTS, Outfits, to_lab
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
KEEPER_GAP = 0.5  # heights by which a keeper usually stands left or right of both teams

# The colours of anything at all: mostly near the greys, but none impossible.
ANY_COLOUR = ColourClass(
    np.full(2, 0.5), np.full((2, 3), 125.0), np.array([22**2 * np.eye(3) + 60**2, 90**2 * np.eye(3)])
)


@dataclass(frozen=True, eq=False)
class Kit:
    wearer: int  # index into CLASSES
    parts: tuple[ColourClass, ...]  # as PARTS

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

    def __post_init__(self) -> None:
        if [kit.wearer for kit in self.each[:2]] != [HOME, AWAY]:
            raise InputError("The kits of both teams are needed, home and away.")

    @classmethod
    def from_pixels(cls, painted: Mapping[str, Mapping[str, np.ndarray]], learned: "Kits | None" = None) -> Self:
        """Kits from painted pixels, by class and part. `learned` supplies the classes that were not painted."""
        kits = [Kit.from_pixels(CLASSES.index(name), pixels) for name, pixels in painted.items()]
        teams = [kit for kit in kits if kit.wearer in (HOME, AWAY)]
        if learned is not None:
            if teams and learned._nearer_team(teams[0].mean_bgr[0]) != teams[0].wearer:
                learned = learned._swapped()
            kits += [kit for kit in learned.each if CLASSES[kit.wearer] not in painted]
        return cls(tuple(sorted(kits, key=lambda kit: kit.wearer)))

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        kits = (
            Kit(CLASSES.index(kit["wearer"]), tuple(ColourClass.from_dict(kit[part]) for part in PARTS))
            for kit in stored["each"]
        )
        return cls(tuple(kits))

    def to_dict(self) -> dict[str, Any]:
        parts = [dict(zip(PARTS, map(ColourClass.to_dict, kit.parts), strict=True)) for kit in self.each]
        return {"each": [{"wearer": CLASSES[kit.wearer]} | each for kit, each in zip(self.each, parts, strict=True)]}

    @property
    def display_bgr(self) -> dict[str, tuple[int, int, int]]:
        """The shirt colour of each class that has a kit."""
        shirts = {CLASSES[kit.wearer]: kit.mean_bgr[0] for kit in reversed(self.each)}
        return {name: (round(blue), round(green), round(red)) for name, (blue, green, red) in shirts.items()}

    @property
    def alike(self) -> bool:
        """Whether neither shirts nor shorts tell the teams apart."""
        home, away = (to_lab(kit.mean_bgr[:2]) for kit in self.each[:2])
        return bool(np.linalg.norm(home - away, axis=1).max() < ALIKE_DISTANCE)

    def with_home(self, colour: str) -> Self:
        """The same kits, with home the team whose shirt is nearer a colour such as 'red' or '#c8102e'."""
        return self if self._nearer_team(parse_colour(colour)) == HOME else self._swapped()

    def _nearer_team(self, shirt_bgr: np.ndarray) -> int:
        shirts = to_lab(np.array([kit.mean_bgr[0] for kit in self.each[:2]]))
        return int(np.linalg.norm(shirts - to_lab(shirt_bgr), axis=1).argmin())

    def _swapped(self) -> Self:
        home, away, *others = self.each
        return type(self)((replace(away, wearer=HOME), replace(home, wearer=AWAY), *others))


def parse_colour(text: str) -> np.ndarray:
    """The BGR of a CSS colour name or a hexadecimal code."""
    try:
        return np.array(webcolors.html5_parse_simple_color(_as_hex("".join(text.split())))[::-1])
    except ValueError:
        raise InputError(
            f"{text!r} is not a colour: give a name such as red or sky blue, or a code such as #c8102e."
        ) from None


def _as_hex(word: str) -> str:
    return webcolors.normalize_hex(word) if word.startswith("#") else webcolors.name_to_hex(word)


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
    groups = [clear[group] for group in group_by_kit(looks(outfits[clear]))]
    gaps = _gaps_beyond_teams([boxes for _, boxes in sure], np.concatenate(groups[:2]))
    wearers = [HOME, AWAY] + [GOALKEEPER if np.median(gaps[group]) > KEEPER_GAP else OFFICIAL for group in groups[2:]]
    pixels = [{part: outfits[group].pixels(i, SAMPLE_PIXELS) for i, part in enumerate(PARTS)} for group in groups]
    kits = Kits(tuple(map(Kit.from_pixels, wearers, pixels)))
    home_lightness, away_lightness = (to_lab(kit.mean_bgr[0])[0] for kit in kits.each[:2])
    return kits if home_lightness >= away_lightness else kits._swapped()


def _gaps_beyond_teams(boxes_by_picture: list[np.ndarray], team_rows: np.ndarray) -> np.ndarray:
    """How many heights each person stands to the left or right of all the team players in their picture."""
    pictures = np.repeat(np.arange(len(boxes_by_picture)), [len(boxes) for boxes in boxes_by_picture])
    boxes = np.concatenate(boxes_by_picture)
    across = boxes[:, 0] + boxes[:, 2] / 2
    together = pictures[:, None] == pictures[team_rows]
    offsets = across[:, None] - across[team_rows]
    right, left = (np.where(together, side * offsets, np.inf).min(axis=1) for side in (1, -1))
    return np.where(together.any(axis=1), np.maximum(right, left), 0) / boxes[:, 3]
