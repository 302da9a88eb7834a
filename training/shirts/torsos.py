"""People in drawn shirts on real backgrounds, as the reader gets them: turned, creased, blurred and compressed.

The numbers here are the ranges of the random variation, in pixels of a person HEIGHT_PX tall.
"""

from dataclasses import dataclass
from math import cos, exp, log, pi, sin
from pathlib import Path
from random import Random

import av
import cv2
import numpy as np

from aspogamo.detection.shirts.patches import TORSO_PX, TORSO_SIDE, USUAL_DIGIT_HEIGHT
from aspogamo.football.shirts import TAUGHT_SHARES, Shown
from aspogamo.rows import Rows
from training.people.cutouts import random_kit
from training.shirts.cloth import GIRTH_PX, HEIGHT_PX, LENGTH_PX, Cloth, printed_cloth
from training.shirts.lettering import Lettering

SIDE_PX = 80  # of a drawn torso: TORSO_SIDE of HEIGHT_PX
BODY_PX, SHOULDERS_V = 112, 32  # the canvas of one upright person, and the row at which the shirt starts
TURNS = 120  # directions in which a person may face
SHEET = 8  # torsos along each side of a picture that is filmed and compressed as one
LEAST_WIDTH_SHOWN = 0.33  # a digit that is foreshortened more than this is out of sight


@dataclass(frozen=True, eq=False)
class Examples(Rows):
    torsos: np.ndarray
    numbers: np.ndarray
    shown: np.ndarray
    places: np.ndarray  # as `reader_input` takes them; where nothing is shown, a place that could be taken for one
    is_blank: np.ndarray  # whether that place has nobody else's number either


@dataclass(frozen=True)
class Turn:
    """How a shirt wraps round a body, an elliptic cylinder, that faces one way."""

    angle: float
    cloth_u: np.ndarray  # for each pixel of the shirt's rows of the canvas
    outline: np.ndarray
    screen_u: np.ndarray  # for each column of the cloth; those out of sight lie on the outline

    @classmethod
    def of(cls, angle: float) -> "Turn":
        around = np.linspace(-pi, pi, 400)
        across, deep = 18.5 * np.sin(around), 12 * np.cos(around)
        u = np.r_[0, np.cumsum(np.hypot(np.diff(across), np.diff(deep)))]
        u *= GIRTH_PX / u[-1]
        screen = across * cos(angle) + deep * sin(angle)
        u, screen = np.r_[u - GIRTH_PX, u, u + GIRTH_PX], np.tile(screen, 3)
        facing = 400 + int(np.interp(-angle, around, np.arange(400)))
        first = facing - 200 + int(screen[facing - 200 : facing].argmin())
        near = slice(first, first + 201)
        rows = np.arange(LENGTH_PX)
        widths = np.interp(rows, [0, 3, 8, 20, 42, LENGTH_PX], [0.35, 0.75, 1, 1.02, 0.88, 0.95])
        columns = (np.arange(BODY_PX) - BODY_PX / 2) / widths[:, None]
        cloth_u = np.interp(columns, screen[near], u[near]).astype(np.float32)
        outline = (np.abs(columns) <= screen.max()).astype(np.uint8)
        return cls(angle, cloth_u, outline, np.interp(np.arange(GIRTH_PX), u[near], screen[near]))


class Torsos:
    def __init__(self, pictures: list[Path], fonts_folder: Path, seed: int) -> None:
        self.random, self._random = np.random.default_rng(seed), Random(seed)  # single draws are far quicker by Random
        self._lettering = Lettering(fonts_folder, self.random)
        self._turns = [Turn.of(angle) for angle in np.linspace(-pi, pi, TURNS, endpoint=False)]
        self._kits = [random_kit(self.random).clip(0, 255) for _ in range(5000)]
        self._backgrounds = [cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR) for path in pictures]
        self._ripples = [self._noise(sigma_px) for sigma_px in (2.5, 4, 7)]
        self._rows = np.repeat(np.arange(LENGTH_PX, dtype=np.float32)[:, None], BODY_PX, axis=1)

    def draw(self) -> Examples:
        """A sheet of people, all of one size in one video."""
        numbers = self.random.choice(100, SHEET**2, p=TAUGHT_SHARES)
        tiles, shown, places, is_blank = zip(*(self._scene(int(number)) for number in numbers), strict=True)
        sheet = np.reshape(tiles, (SHEET, SHEET, SIDE_PX, SIDE_PX, 3)).swapaxes(1, 2).reshape(SHEET * SIDE_PX, -1, 3)
        sheet = cv2.resize(self._filmed(sheet), (SHEET * TORSO_PX, SHEET * TORSO_PX))
        torsos = sheet.reshape(SHEET, TORSO_PX, SHEET, TORSO_PX, 3).swapaxes(1, 2).reshape(-1, TORSO_PX, TORSO_PX, 3)
        return Examples(torsos, numbers, np.array(shown), np.array(places, np.float32), np.array(is_blank))

    def _scene(self, number: int) -> tuple[np.ndarray, Shown, list[float], bool]:
        random, tile = self._random, self._background()
        kit, company = random.choice(self._kits), random.random()
        if company < 0.1:
            self._add_neighbour(tile, kit)
        angle = random.gauss(0, 0.62) if random.random() < 0.68 else random.gauss(pi, 1.4)
        turn, cloth = self._turn(angle), printed_cloth(number, kit, self._lettering, random)
        tilt = random.gauss(0, 0.12 + 0.16 * abs(sin(angle)))
        scale = exp(random.gauss(0.02, 0.09))
        pose = self._pose(random.gauss(0, 5) + 14 * tilt, random.gauss(0, 4.2), scale, tilt)
        _paste(tile, self._body(cloth, kit, turn), pose)

        spans = np.interp(cloth.digit_spans, np.arange(GIRTH_PX), turn.screen_u)
        in_sight = [
            b - a > LEAST_WIDTH_SHOWN * (v - u) for (a, b), (u, v) in zip(spans, cloth.digit_spans, strict=True)
        ]
        centres = [pose @ (BODY_PX / 2 + (a + b) / 2, SHOULDERS_V + cloth.number_v, 1) for a, b in spans]
        if company > 0.92:
            cover = self._add_neighbour(tile, kit)
            hidden = [
                cover[min(max(int(v), 0), SIDE_PX - 1), min(max(int(u), 0), SIDE_PX - 1)] > 127 for u, v in centres
            ]
            in_sight = [is_seen and not is_hidden for is_seen, is_hidden in zip(in_sight, hidden, strict=True)]
        seen = [centre for centre, is_seen in zip(centres, in_sight, strict=True) if is_seen]
        u, v = np.mean(seen, axis=0) if seen else pose @ (BODY_PX / 2, SHOULDERS_V + cloth.number_v, 1)
        height = cloth.digit_height_px * float(np.hypot(*pose[:, 1])) / SIDE_PX
        place = [(u + 0.5) / SIDE_PX - 0.5, (v + 0.5) / SIDE_PX - 0.5, log(height / USUAL_DIGIT_HEIGHT), tilt]
        return self._in_motion(tile), _shown(in_sight), place, company <= 0.92

    def _turn(self, angle: float) -> Turn:
        return self._turns[round((angle + pi) / (2 * pi) * TURNS) % TURNS]

    def _pose(self, right_px: float, down_px: float, scale: float, tilt: float) -> np.ndarray:
        """From a body's canvas to the tile. A camera on high, or a stoop, shortens the back; a stride shears it."""
        random = self._random
        shape = [[random.uniform(0.85, 1.1), random.gauss(0, 0.06)], [random.gauss(0, 0.1), random.uniform(0.86, 1.08)]]
        linear = scale * np.array([[cos(tilt), -sin(tilt)], [sin(tilt), cos(tilt)]]) @ shape
        shift = np.array([SIDE_PX / 2 + right_px, SIDE_PX / 2 + down_px]) - linear @ (BODY_PX / 2, SHOULDERS_V + 25)
        return np.column_stack([linear, shift])

    def _add_neighbour(self, tile: np.ndarray, kit: np.ndarray) -> np.ndarray:
        """Returns how much of each pixel he covers."""
        random = self._random
        kit = kit if random.random() < 0.3 else random.choice(self._kits)
        cloth = printed_cloth(random.randrange(40), kit, self._lettering, random)
        right_px = random.choice([-1, 1]) * random.uniform(19, 45)
        pose = self._pose(right_px, random.gauss(4, 14), 1, random.gauss(0, 0.15))
        return _paste(tile, self._body(cloth, kit, self._turn(random.gauss(0, 1.5))), pose)

    def _body(self, cloth: Cloth, kit: np.ndarray, turn: Turn) -> np.ndarray:
        """BGRA, upright, from the head to the thighs."""
        random, body, middle = self._random, np.zeros((BODY_PX, BODY_PX, 4), np.uint8), BODY_PX // 2
        tone = random.uniform(0.25, 1.1)
        skin, hair = (
            (115 * tone, 140 * tone, 195 * tone, 255),
            (*(random.uniform(15, 70) * x for x in (1, 1.1, 1.4)), 255),
        )
        sleeve, shorts = (*kit[0 if random.random() < 0.8 else 3].tolist(), 255), (*kit[1].tolist(), 255)
        arms = [self._arm(side, turn) for side in ((1, -1) if turn.angle > 0 else (-1, 1))]
        forearm = skin if random.random() < 0.65 else sleeve

        def draw_arm(shoulder: tuple[int, int], elbow: tuple[int, int], hand: tuple[int, int]) -> None:
            cv2.line(body, elbow, hand, forearm, 6)
            cv2.line(body, shoulder, elbow, forearm, 8)
            cv2.line(body, shoulder, ((shoulder[0] + 2 * elbow[0]) // 3, (shoulder[1] + 2 * elbow[1]) // 3), sleeve, 10)

        draw_arm(*arms[0])
        for side in (-1, 1):
            hip = (middle + round(side * 8 * cos(turn.angle)), SHOULDERS_V + LENGTH_PX)
            cv2.line(body, hip, (hip[0] + random.randint(-10, 10), BODY_PX), shorts, 19)
        head = (middle + round(random.gauss(-4 * sin(turn.angle), 2)), SHOULDERS_V - random.randint(4, 10))
        cv2.line(body, (middle, SHOULDERS_V), head, skin, 9)
        cv2.ellipse(body, head, (7, 9), 0, 0, 360, skin, -1)
        cv2.ellipse(body, (head[0], head[1] - 3), (8, random.randint(5, 9)), 0, 0, 360, hair, -1)
        creases = random.uniform(0.1, 0.8)
        map_u = cv2.scaleAdd(self._ripple(random.choice([1, 2]), LENGTH_PX), creases, turn.cloth_u)
        map_v = cv2.scaleAdd(self._ripple(2, LENGTH_PX), creases, self._rows)
        shirt = cv2.remap(cloth.bgr, map_u, map_v.clip(0, LENGTH_PX - 1), cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)
        cv2.copyTo(cv2.cvtColor(shirt, cv2.COLOR_BGR2BGRA), turn.outline, body[SHOULDERS_V : SHOULDERS_V + LENGTH_PX])
        draw_arm(*arms[1])
        light = cv2.addWeighted(
            self._ripple(0, BODY_PX), random.uniform(0, 10), self._ripple(2, BODY_PX), random.uniform(2, 17),
            random.uniform(112, 152), dtype=cv2.CV_8U,
        )  # fmt: skip
        return cv2.multiply(body, cv2.merge([light, light, light, np.full_like(light, 128)]), scale=1 / 128)

    def _arm(self, side: int, turn: Turn) -> list[tuple[int, int]]:
        """The shoulder, the elbow and the hand."""
        random = self._random
        u, v = BODY_PX / 2 + side * 18.5 * cos(turn.angle), SHOULDERS_V + 9.0
        swing = side * abs(random.gauss(0.15, 0.35)) * cos(turn.angle) + random.gauss(0, 0.45) * sin(turn.angle)
        joints = [(round(u), round(v))]
        for angle in (swing, swing + random.gauss(0, 0.4) - random.uniform(0, 1.5) * sin(turn.angle)):
            length_px = random.uniform(16, 24)
            u, v = u + length_px * sin(angle), v + length_px * cos(angle)
            joints.append((round(u), round(v)))
        return joints

    def _noise(self, sigma_px: float) -> np.ndarray:
        noise = cv2.GaussianBlur(self.random.normal(size=(700, 700)).astype(np.float32), (0, 0), sigma_px)
        return noise / noise.std()

    def _ripple(self, coarseness: int, rows: int) -> np.ndarray:
        top, left = self._random.randrange(700 - BODY_PX), self._random.randrange(700 - BODY_PX)
        return self._ripples[coarseness][top : top + rows, left : left + BODY_PX]

    def _background(self) -> np.ndarray:
        random = self._random
        picture, side = random.choice(self._backgrounds), random.randint(24, 80)
        assert picture is not None
        top, left = (random.randrange(size - side) for size in picture.shape[:2])
        tile = cv2.resize(picture[top : top + side, left : left + side], (SIDE_PX, SIDE_PX))
        tile = cv2.multiply(tile, (*(random.uniform(0.8, 1.25) for _ in range(3)), 1), scale=random.uniform(0.7, 1.3))
        if random.random() < 0.15:
            ends = [(u, random.randint(-40, 120)) for u in (0, SIDE_PX)]
            cv2.line(tile, ends[0], ends[1], (random.uniform(160, 240),) * 3, random.randint(1, 5))
        return tile

    def _in_motion(self, tile: np.ndarray) -> np.ndarray:
        random = self._random
        return (
            cv2.blur(tile, (2 + int(random.expovariate(0.45)), random.randint(1, 3))) if random.random() < 0.3 else tile
        )

    def _filmed(self, sheet: np.ndarray) -> np.ndarray:
        """Through a lens, a sensor, a broadcaster's sharpening and H.264."""
        random = self._random
        height_px = exp(random.triangular(log(52), log(180), log(88)))
        side = 2 * round(SHEET * TORSO_SIDE * height_px / 2)
        sheet = cv2.GaussianBlur(sheet, (0, 0), random.uniform(0.3, 0.85) * HEIGHT_PX / min(height_px, 110))
        sheet = cv2.resize(sheet, (side, side))
        sharpening, haze = random.uniform(0, 1.3), random.uniform(0, 0.6) ** 2
        soft = cv2.GaussianBlur(sheet, (5, 5), random.uniform(0.8, 1.6))
        sheet = cv2.addWeighted(sheet, (1 + sharpening) * (1 - haze), soft, -sharpening * (1 - haze), 150 * haze)
        encoder, decoder = av.CodecContext.create("libx264", "w"), av.CodecContext.create("h264", "r")
        encoder.width, encoder.height, encoder.pix_fmt = side, side, "yuv420p"
        encoder.options = {"qp": str(random.randint(23, 36)), "preset": "superfast", "threads": "1"}
        packets = [
            *encoder.encode(av.VideoFrame.from_ndarray(np.asarray(sheet, np.uint8), "bgr24")),
            *encoder.encode(None),
        ]
        return next(frame for packet in (*packets, None) for frame in decoder.decode(packet)).to_ndarray(format="bgr24")


def _paste(tile: np.ndarray, body: np.ndarray, pose: np.ndarray) -> np.ndarray:
    """Returns how much of each pixel the body covers."""
    posed = cv2.warpAffine(body, pose, (SIDE_PX, SIDE_PX))
    cover = posed[..., 3]
    behind = cv2.multiply(tile, cv2.cvtColor(255 - cover, cv2.COLOR_GRAY2BGR), scale=1 / 255)
    cv2.add(behind, cv2.cvtColor(posed, cv2.COLOR_BGRA2BGR), tile)
    return cover


def _shown(in_sight: list[bool]) -> Shown:
    if not any(in_sight):
        return Shown.NOTHING
    if len(in_sight) == 1:
        return Shown.ONLY_DIGIT
    return Shown.BOTH_DIGITS if all(in_sight) else Shown.TENS if in_sight[0] else Shown.UNITS
