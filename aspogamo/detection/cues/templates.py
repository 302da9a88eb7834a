"""Colour templates of shirt, shorts and socks in five leans, on integral images (ASPOGAMO, section 4.2)."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from aspogamo.colour.grass import Grass
from aspogamo.colour.kits import ANY_COLOUR, Kits
from aspogamo.colour.mixture import colour_codes
from aspogamo.colour.outfits import PART_SHAPES, PARTS, PATCH_HEIGHT_PX, PATCH_WIDTH_PX, Outfits
from aspogamo.compiling import compiled
from aspogamo.football.people import AWAY, CLASSES, GOALKEEPER, OFFICIAL

LEANS = np.array([0.0, -0.06, 0.06, -0.12, 0.12])  # shifts of the shirt, in heights
PART_WEIGHTS = np.array([0.6, 0.28, 0.12])  # by area, and by how surely each lies where the template has it
STRAY_SHARE = 0.1  # of a part's pixels that show something else: an arm, a number, an opponent
GRASS_SHARE = 0.3  # of a part's pixels that show the grass behind it
TABLE_STEP = 1 / 16  # of a log ratio, which then fits a byte
REACH = 0.45  # of a template from its centre, in heights
INDEPENDENT_PIXELS = 3.0  # a template's pixels err together, and count as this many
TEAM_PRIOR, OTHER_PRIOR = 0.42, 0.04  # of each team's kit, and of each keeper's or the officials'
UNKNOWN_PRIOR = 0.08  # of a kit that was never learned
UNKNOWN_MATCH = 1.1  # credited to that kit: about half a true match, so that fitting no team counts against both
ROLE_DOUBT = 0.25  # that a kit taken for a keeper's is the officials', or the other way round


@dataclass(frozen=True, eq=False)
class Templates:
    """The match of a kit at a place is the weighted mean over its parts' pixels c of

        log (p_part(c) + s q(c) + g p_grass(c)) / (q(c) + g p_grass(c)),

    where q is the density of any colour, s is STRAY_SHARE and g is GRASS_SHARE. It is 0 on grass, positive on the
    kit and negative on anything else. The shirt takes its best lean.
    """

    kits: Kits
    _ground_bgr: np.ndarray  # the commonest colour of the grass, and so the light in which the kits were learned
    _table: np.ndarray  # (colour code, kit and part) log ratios, in TABLE_STEPs

    @classmethod
    def of(cls, kits: Kits, grass: Grass) -> Self:
        anything, behind = ANY_COLOUR.density_table, GRASS_SHARE * grass.colours.density_table
        parts = np.array([part.density_table for kit in kits.each for part in kit.parts])
        ratios = np.log((parts + (STRAY_SHARE * anything + behind)) / (anything + behind))
        ground_bgr = grass.colours.means[grass.colours.weights.argmax()]
        return cls(
            kits, ground_bgr, np.ascontiguousarray(np.rint(ratios / TABLE_STEP).clip(-127, 127).astype(np.int8).T)
        )

    def match(self, bgr: np.ndarray, places: np.ndarray, regions: np.ndarray) -> np.ndarray:
        """(n, kits) matches at (n, 3) places: centre u, v and height. Neighbouring places share a region number."""
        return self._match(colour_codes(bgr), np.ones(bgr.shape[:2], bool), places, regions)

    def classify(self, outfits: Outfits, *otherwise: Outfits) -> np.ndarray:
        """(n, classes) probabilities, from P(kit) ~ prior * exp(n * match), in the light that suits each kit best.

        `otherwise` are the same people, taken another way up.
        """
        ways = [lit for each in (outfits, *otherwise) for lit in (each, *each.in_other_lights(self._ground_bgr))]
        matches = self._match_outfits(Outfits.joined(ways)).reshape(len(ways), len(outfits), -1).max(axis=0)
        wearers = np.array([kit.wearer for kit in self.kits.each])
        priors = np.where(wearers <= AWAY, TEAM_PRIOR, OTHER_PRIOR)
        chances = (priors * np.exp(INDEPENDENT_PIXELS * matches)) @ np.eye(len(CLASSES))[wearers]
        others = chances[:, [OFFICIAL, GOALKEEPER]]
        unknown = UNKNOWN_PRIOR * np.exp(INDEPENDENT_PIXELS * UNKNOWN_MATCH * outfits.shirt_in_view[:, None])
        chances[:, [OFFICIAL, GOALKEEPER]] = others + ROLE_DOUBT * (others[:, ::-1] - others) + unknown / 2
        return chances / chances.sum(axis=1, keepdims=True)

    def _match_outfits(self, outfits: Outfits) -> np.ndarray:
        """(n, kits) matches, to which hidden pixels add nothing."""
        order = np.arange(len(outfits.patches))
        places = np.array([PATCH_WIDTH_PX / 2, PATCH_HEIGHT_PX / 2, PATCH_HEIGHT_PX]) + np.outer(
            order, (0, PATCH_HEIGHT_PX, 0)
        )
        codes = colour_codes(outfits.patches.reshape(-1, PATCH_WIDTH_PX, 3))
        return self._match(codes, outfits.visible.reshape(codes.shape), places, order)

    def _match(self, codes: np.ndarray, visible: np.ndarray, places: np.ndarray, regions: np.ndarray) -> np.ndarray:
        order = np.argsort(regions, kind="stable")
        starts = np.flatnonzero(np.diff(regions[order], prepend=-1))
        centres, reaches = places[order, :2], REACH * places[order, 2:]
        corners = np.minimum.reduceat(centres - reaches, starts), np.maximum.reduceat(centres + reaches, starts) + 1
        windows = np.hstack(corners).clip(0, np.tile(codes.shape[::-1], 2)).astype(np.int64)
        matches = np.empty((len(places), len(self.kits.each)))
        sorted_matches = np.zeros_like(matches)
        _match_regions(
            codes, visible, self._table, places[order], np.append(starts, len(order)), windows, sorted_matches
        )
        matches[order] = sorted_matches * TABLE_STEP
        return matches


@compiled()
def _match_regions(
    codes: np.ndarray,
    visible: np.ndarray,
    table: np.ndarray,
    places: np.ndarray,
    starts: np.ndarray,
    windows: np.ndarray,
    matches: np.ndarray,
) -> None:
    """Fill `matches`, with one integral image for each region's window."""
    for region in range(len(windows)):
        left, top, right, bottom = windows[region]
        sums = _integral_image(codes[top:bottom, left:right], visible[top:bottom, left:right], table)
        for place in range(starts[region], starts[region + 1]):
            u, v, height = places[place, 0] - left, places[place, 1] - top, places[place, 2]
            for part in range(len(PARTS)):
                half_width = PART_SHAPES[part, 0] * height
                v0 = _within(v + PART_SHAPES[part, 1] * height, bottom - top)
                v1 = _within(v + PART_SHAPES[part, 2] * height, bottom - top)
                for kit in range(matches.shape[1]):
                    channel, best = len(PARTS) * kit + part, -np.inf
                    for lean in range(len(LEANS) if part == 0 else 1):
                        u0 = _within(u + LEANS[lean] * height - half_width, right - left)
                        u1 = _within(u + LEANS[lean] * height + half_width, right - left)
                        total = sums[v1, u1, channel] - sums[v0, u1, channel] - sums[v1, u0, channel]
                        best = max(best, (total + sums[v0, u0, channel]) / max((u1 - u0) * (v1 - v0), 1))
                    matches[place, kit] += PART_WEIGHTS[part] * best


@compiled()
def _within(position: float, limit: int) -> int:
    return min(max(int(position + 0.5), 0), limit)


@compiled()
def _integral_image(codes: np.ndarray, visible: np.ndarray, table: np.ndarray) -> np.ndarray:
    sums = np.zeros((codes.shape[0] + 1, codes.shape[1] + 1, table.shape[1]), np.int32)
    for v in range(codes.shape[0]):
        for u in range(codes.shape[1]):
            code, counts = codes[v, u], np.int32(visible[v, u])
            for channel in range(table.shape[1]):
                before = sums[v + 1, u, channel] + sums[v, u + 1, channel] - sums[v, u, channel]
                sums[v + 1, u + 1, channel] = before + counts * table[code, channel]
    return sums
