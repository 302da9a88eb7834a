"""What stands beside the picture in the overlay video: the top view, under the time and the teams, and over a key."""

import numpy as np

from aspogamo.drawing.frame_rows import Columns, FrameRows
from aspogamo.drawing.legend import BLACK, Legend, clock_text, draw_tag, draw_text
from aspogamo.drawing.top_view import TopView
from aspogamo.run.run import Run
from aspogamo.video.picture import Picture
from interpolation.course import TEAMS

WIDTH_PX = 640
LINE_HEIGHT_PX = 36
MARGIN_PX = 2 * LINE_HEIGHT_PX  # above and below the top view
TEXT_PX = 18
STATUS_TEXT = {"tracked": "Tracked", "other": "Not the live main camera", "lost": "Camera lost"}
KEY_TEXT = "Dot: seen.  Ring: estimated.  Shade: the truth, nine times in ten."


class Panel:
    def __init__(self, run: Run, legend: Legend) -> None:
        self._run, self._legend, self._top_view = run, legend, TopView(run.pitch, WIDTH_PX)
        self.height_px = self._top_view.size_px[1] + 2 * MARGIN_PX
        self._blank = np.full((self.height_px, WIDTH_PX, 3), BLACK, np.uint8)
        for team, centre_px in zip(TEAMS, (WIDTH_PX / 4, 3 * WIDTH_PX / 4), strict=True):
            foot_px = centre_px, MARGIN_PX - TEXT_PX / 2
            draw_tag(self._blank, run.team_names[team], foot_px, TEXT_PX, legend.colour(team))
        draw_text(self._blank, KEY_TEXT, (WIDTH_PX / 2, self.height_px - 1.5 * LINE_HEIGHT_PX), TEXT_PX - 3, BLACK)

    def draw(self, picture: Picture, rows: FrameRows, play: Columns) -> np.ndarray:
        bgr, view = self._blank.copy(), rows.camera.view_polygon(self._run.pitch) if rows.camera else None
        bgr[MARGIN_PX:-MARGIN_PX] = self._top_view.draw(rows.tracking, self._legend, view)
        caption = f"{clock_text(picture.time_s)}    frame {picture.frame}    {STATUS_TEXT[rows.status]}"
        draw_text(bgr, caption, (WIDTH_PX / 2, LINE_HEIGHT_PX / 2), TEXT_PX, BLACK)
        for in_play, team in zip(play["in_play"], play["possession"], strict=True):
            owner = f"{self._run.team_names[team]} in possession" if team in TEAMS else "Possession unknown"
            draw_text(bgr, owner if in_play else "Dead ball", (WIDTH_PX / 2, self.height_px - TEXT_PX), TEXT_PX, BLACK)
        return bgr
