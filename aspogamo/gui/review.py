"""`aspogamo review`: the track editor's window, with the video and the top view side by side."""

from functools import partial
from pathlib import Path

import cv2
import numpy as np
import pandas as pd

from aspogamo.drawing.legend import SELECTED_BGR, WHITE, Bgr, Legend, clock_text, draw_tag
from aspogamo.drawing.overlay import draw_overlay
from aspogamo.drawing.top_view import TopView
from aspogamo.football.players import player_id, team_and_ordinal
from aspogamo.gui import canvas as look
from aspogamo.gui import portraits
from aspogamo.gui.canvas import Canvas, Point, Rect
from aspogamo.gui.editor import LEAST_DOUBT, Editor
from aspogamo.gui.widgets import Stage, draw_frame
from aspogamo.gui.window import Window, require_display
from aspogamo.pipeline.findings import Findings
from aspogamo.pipeline.typed_names import adopt_typed_names
from aspogamo.review.line_up import read_line_up
from aspogamo.review.roster import Seen, rows_at
from aspogamo.run.folder import Folder
from aspogamo.run.run import Run
from aspogamo.run.tables import BOX

CLICK_REACH_HEIGHTS = 0.8  # from the middle of a box: its label is within reach
CLICK_REACH_M = 3.0  # in the top view: about twice a dot's radius
TOP_VIEW = look.SIDE._replace(height=256)
CARD = Rect(look.SIDE.left, TOP_VIEW.bottom + 8, look.SIDE.width, look.SIDE.height - TOP_VIEW.height - 8)
LINE_PX = 22
MARKED_DOUBTS = 30  # more would fill the timeline of a whole match
LEFT_OUT_BGR: Bgr = (40, 40, 40)
REPLAY_BGR: Bgr = (170, 90, 150)


def review(folder: Path, line_up: Path | None = None) -> Run:
    """Open the track editor on a finished run. When it closes, the run's files hold the corrections."""
    run = Run(folder)
    entries = read_line_up(line_up, run.team_names) if line_up else []
    require_display()
    with Folder.locked(run.folder) as locked:
        adopt_typed_names(locked)
    editor = Editor(run, Findings.load(run.folder), entries)
    Window(editor, partial(draw_editor, editor)).run()
    return editor.run


def draw_editor(editor: Editor, canvas: Canvas) -> None:
    stage, legend = Stage.of(editor), editor.legend
    people = editor.roster.people_at(editor.playhead.frame)
    selected = [editor.selected.identity] if editor.selected else []
    _draw_video(canvas, editor, stage, people, legend, selected)
    _draw_top_view(canvas, editor, people, legend, selected)
    _draw_card(canvas, editor, legend)
    count = len(editor.corrections.steps)
    status = f"{count} correction{'s' * (count != 1)}{'' if editor.is_applied else ', results not yet updated'}"
    draw_frame(canvas, editor, status, _marks(editor))


def _draw_video(
    canvas: Canvas, editor: Editor, stage: Stage, people: list[Seen], legend: Legend, selected: list[str]
) -> None:
    def pick(point: Point) -> None:
        pixel = stage.to_picture(point)
        reaches = [np.hypot(*(pixel - (seen.anchor.u_px, seen.anchor.v_px))) / seen.height for seen in people]
        editor.pick(people[np.argmin(reaches)] if min(reaches, default=np.inf) <= CLICK_REACH_HEIGHTS else None)

    stage.show(canvas, stage.layer(editor.playhead.picture))
    shown, shift = canvas.region(stage.rect), np.r_[stage.corner, 0, 0]
    for seen in people:
        if not seen.team:
            is_selected = editor.selected is not None and seen.source_track == editor.selected.source_track
            box = np.multiply((seen.left, seen.top, seen.width, seen.height), stage.scale) - shift
            cv2.rectangle(shown, box.round().astype(int).tolist(), SELECTED_BGR if is_selected else LEFT_OUT_BGR, 1)
    table = _as_table(people)
    table[BOX] = table[BOX].to_numpy(float) * stage.scale - shift
    draw_overlay(shown, (stage.rect.width, stage.rect.height), None, editor.run.pitch, table, None, legend, selected)
    canvas.on_click(stage.rect, pick)


def _draw_top_view(canvas: Canvas, editor: Editor, people: list[Seen], legend: Legend, selected: list[str]) -> None:
    """Those in view are as corrected. The others, and the ball, are as in the results when last updated."""

    def player_near(point: Point) -> str | None:
        players = rows[rows["team"] != "ball"]
        distances_m = np.hypot(*(players[["x", "y"]].to_numpy(float) - diagram.to_metres(rect.inside(point))).T)
        return players["player"].iloc[distances_m.argmin()] if distances_m.min(initial=np.inf) < CLICK_REACH_M else None

    def pick(point: Point) -> None:
        identity = player_near(point)
        seen = next((seen for seen in people if seen.identity == identity), None)
        if identity and not seen:
            editor.pick_hidden(*team_and_ordinal(identity))
        else:
            editor.pick(seen)

    run, frame = editor.run, editor.playhead.frame
    rect = TOP_VIEW.fitting(TopView(run.pitch).size_px)
    diagram = TopView(run.pitch, rect.width)
    in_view, results = _as_table(people).assign(visible=1, error_m=0.0), rows_at(run.tracking, frame)
    others = results[~results["player"].isin(in_view["player"])]
    rows = pd.concat([in_view, others.assign(visible=others["visible"].where(others["team"] == "ball", 0))])
    camera = run.camera_at(frame)
    canvas.paste(rect, diagram.draw(rows, legend, camera.view_polygon(run.pitch) if camera else None, selected))
    canvas.on_click(rect, pick)
    if rect.holds(canvas.cursor) and (pointed := player_near(canvas.cursor)):
        draw_tag(canvas.bgr, legend.label(pointed), (canvas.cursor[0], canvas.cursor[1] - 10), look.TEXT_PX, WHITE)


def _draw_card(canvas: Canvas, editor: Editor, legend: Legend) -> None:
    """Who is selected, with a picture from this track and from the same player's tracks before and after it."""
    canvas.fill(CARD, look.PANEL)
    title = Rect(CARD.left + 12, CARD.top + 8, CARD.width - 24, LINE_PX)
    detail, seen = title._replace(top=title.bottom), editor.selected
    if seen is None:
        canvas.text(title, "Nobody is selected", look.FAINT_INK, look.BOLD)
        canvas.text(detail, f"Doubtful links: {len(editor.roster.doubtful(LEAST_DOUBT))}", look.FAINT_INK)
    elif seen.team is None:
        canvas.text(title, "Left out of the results", weight=look.BOLD)
        canvas.text(detail, "Press t to give this track a team", look.FAINT_INK)
    else:
        team = editor.run.team_names.get(seen.team, "Official")
        canvas.text(title, f"{legend.label(player_id(seen.team, seen.player))}, {team} {seen.role}", weight=look.BOLD)
        path, doubt = editor.roster.path(seen), editor.roster.doubt(seen)
        first, last = (clock_text(editor.playhead.video.times_s[end.frame]) for end in (path[0], path[-1]))
        canvas.text(detail, f"Track from {first} to {last}", look.FAINT_INK)
        canvas.text(detail, f"doubt {doubt:.0%}", look.WARNING if doubt >= LEAST_DOUBT else look.FAINT_INK, align=1)
    for index, (when, portrait) in enumerate(editor.portraits.items()):
        place = Rect(title.left + index * (portraits.SIZE_PX[0] + 10), detail.bottom + 10, *portraits.SIZE_PX)
        caption = f"{when}, {clock_text(editor.playhead.video.times_s[portrait.frame])}"
        canvas.paste(place, portrait.bgr)
        canvas.text(Rect(place.left, place.bottom + 2, place.width, LINE_PX), caption, look.FAINT_INK, align=0.5)
        canvas.on_click(place, partial(_seek, editor, portrait.frame))


def _seek(editor: Editor, frame: int, _: Point) -> None:
    editor.playhead.seek(frame)


def _marks(editor: Editor) -> list[tuple[int, int, Bgr]]:
    """The selected player's tracks, the doubtful links, departures and replays."""
    roster, seen, corrections = editor.roster, editor.selected, editor.corrections
    tracks = roster.tracks_of(seen.team, seen.player) if seen else roster.links[:0]
    replays = corrections.replays
    if editor.replay_start is not None:
        ends = editor.replay_start, editor.playhead.frame
        replays.append((min(ends), max(ends)))
    return [
        *((first, last, look.GOOD) for first, last in tracks[["first_frame", "last_frame"]].to_numpy().tolist()),
        *((first, last, REPLAY_BGR) for first, last in replays),
        *((frame, frame, look.WARNING) for frame in roster.doubtful(LEAST_DOUBT)["first_frame"][:MARKED_DOUBTS]),
        *((gone.frame, gone.frame, look.ACCENT) for gone in corrections.departures),
    ]


def _as_table(people: list[Seen]) -> pd.DataFrame:
    """Those who are not left out, as rows of `detections.csv`."""
    linked = [seen for seen in people if seen.team]
    return pd.DataFrame(linked, columns=Seen._fields).assign(player=[seen.identity for seen in linked])
