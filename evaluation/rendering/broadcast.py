"""A list of shots, cut together into frames and into the truth about each frame."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import cv2
import numpy as np
import pandas as pd

from aspogamo.camera.model import Camera
from aspogamo.football.match import PERIOD_STARTS_S
from aspogamo.football.pitch import Pitch
from evaluation.rendering.cameras import Operator
from evaluation.rendering.frame import render
from evaluation.rendering.look import Look
from evaluation.rendering.studio import ScoreGraphic, draw_wipe, half_time_card, squeezed

WIPE_S, DISSOLVE_S = 0.8, 0.6  # each is centred on the change of shot
CLOSE_UP_PERSON = 6


@dataclass(frozen=True)
class Shot:
    operator: Operator
    start_s: float  # the time in the operator's play that is live when the shot begins
    length_s: float
    view: Literal["main", "close_up", "behind_goal", "card"] = "main"
    replay_from_s: float | None = None  # a replay shows the play from here, while the live time runs on
    speed: float = 1.0  # of a replay
    entry: Literal["cut", "wipe", "dissolve"] = "cut"
    score: bool = True
    period: int = 1
    clock_lead_s: float = 0.0  # of the period's clock over the time in the operator's play
    old_clock: bool = False  # a replay shows the clock as it then stood
    squeezed: bool = False
    look: Look | None = None  # of another match

    def shown_s(self, elapsed_s: float) -> float:
        return self.start_s + elapsed_s if self.replay_from_s is None else self.replay_from_s + self.speed * elapsed_s

    def clock_s(self, elapsed_s: float) -> float:
        play_s = self.shown_s(elapsed_s) if self.old_clock else self.start_s + elapsed_s
        return PERIOD_STARTS_S[self.period] + self.clock_lead_s + play_s

    def camera(self, elapsed_s: float) -> Camera:
        if self.view == "close_up":
            return self.operator.close_up(self.shown_s(elapsed_s), CLOSE_UP_PERSON)
        return (self.operator.main if self.view == "main" else self.operator.behind_goal)(self.shown_s(elapsed_s))


@dataclass(frozen=True)
class Broadcast:
    shots: Sequence[Shot]
    rate_hz: float = 25.0
    pitch: Pitch = field(default_factory=Pitch)
    look: Look = field(default_factory=Look)
    graphic: ScoreGraphic = field(default_factory=ScoreGraphic)

    @cached_property
    def times_s(self) -> np.ndarray:
        return np.arange(round(self._starts_s[-1] * self.rate_hz)) / self.rate_hz

    def frames(self) -> Iterator[np.ndarray]:
        return map(self._frame, self.times_s)

    def camera_truth(self) -> pd.DataFrame:
        """For each frame: its shot, what it shows, and the camera in the terms of camera.csv."""
        rows = []
        for frame, number, shot, elapsed_s in self._running_order():
            row = {"frame": frame, "time_s": self.times_s[frame], "shot": number, "view": shot.view}
            row["replay"] = int(shot.replay_from_s is not None)
            if shot.view != "card":
                camera = shot.camera(elapsed_s)
                row |= {"pan_deg": np.degrees(camera.pan_rad), "tilt_deg": np.degrees(camera.tilt_rad)}
                row |= {
                    "focal_px": camera.focal_px,
                    "k1": camera.k1,
                    **dict(zip("xyz", camera.position_m, strict=True)),
                }
            rows.append(row)
        return pd.DataFrame(rows)

    def truth(self) -> pd.DataFrame:
        """Where everyone and the ball is, live, at each frame. `visible` means in view of the live main camera."""
        tables = []
        for frame, _, shot, elapsed_s in self._running_order():
            if shot.view == "card":
                continue
            play = shot.operator.play
            scene = play.scene(shot.start_s + elapsed_s)
            places = np.vstack([np.c_[scene.positions_m, np.zeros(len(play.teams))], np.asarray(scene.ball_m)])
            visible = shot.camera(elapsed_s).sees(places) & (shot.view == "main" and shot.replay_from_s is None)
            players = [f"{team}_{(play.teams[: row + 1] == team).sum()}" for row, team in enumerate(play.teams)]
            columns = {"period": shot.period, "frame": frame, "time_s": self.times_s[frame]}
            columns |= {"team": [*play.teams, "ball"], "player": [*players, "ball"], "role": [*play.roles, "ball"]}
            columns |= dict(zip("xyz", places.T, strict=True))
            tables.append(pd.DataFrame(columns | {"visible": visible.astype(int)}))
        return pd.concat(tables, ignore_index=True)

    @cached_property
    def _starts_s(self) -> np.ndarray:
        """Of each shot, and lastly of what would follow."""
        return np.cumsum([0, *(shot.length_s for shot in self.shots)]).round(6)

    def _shot_at(self, time_s: float) -> int:
        return int(np.searchsorted(self._starts_s, round(time_s, 6), side="right")) - 1

    def _running_order(self) -> Iterator[tuple[int, int, Shot, float]]:
        for frame, time_s in enumerate(self.times_s):
            number = self._shot_at(time_s)
            yield frame, number, self.shots[number], time_s - self._starts_s[number]

    def _frame(self, time_s: float) -> np.ndarray:
        nearest = int(np.abs(self._starts_s[:-1] - time_s).argmin())
        entry, since_s = self.shots[nearest].entry, time_s - self._starts_s[nearest]
        if entry == "dissolve" and abs(since_s) < DISSOLVE_S / 2:
            share = 0.5 + since_s / DISSOLVE_S
            return cv2.addWeighted(self._view(nearest - 1, time_s), 1 - share, self._view(nearest, time_s), share, 0)
        bgr = self._view(self._shot_at(time_s), time_s)
        if entry == "wipe" and abs(since_s) < WIPE_S / 2:
            draw_wipe(bgr, 0.5 + since_s / WIPE_S)
        return bgr

    def _view(self, number: int, time_s: float) -> np.ndarray:
        shot, elapsed_s = self.shots[number], time_s - self._starts_s[number]
        if shot.view == "card":
            return half_time_card(shot.operator.size_px)
        scene = shot.operator.play.scene(shot.shown_s(elapsed_s))
        bgr = render(shot.camera(elapsed_s), self.pitch, scene, shot.look or self.look)
        if shot.score:
            self.graphic.draw(bgr, shot.period, shot.clock_s(elapsed_s))
        return squeezed(bgr) if shot.squeezed else bgr
