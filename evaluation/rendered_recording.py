"""Render a whole recording in brief, track it, and compare its periods with the truth.

python -m evaluation.rendered_recording FOLDER [--clock on|'from 0'|down|'added apart'|not]

It has a show before, between and after two halves and extra time. The shows hold a warm-up, highlights of this match
and of another, and studio cards. Of each period it shows the kick-off and the last seconds.
"""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

import aspogamo
from aspogamo.commands.console import summary
from aspogamo.football.match import PERIOD_ENDS_S, PERIOD_STARTS_S
from aspogamo.video.writer import write_video
from evaluation.rendering.broadcast import Broadcast, Shot
from evaluation.rendering.cameras import Operator
from evaluation.rendering.invented import invent_play
from evaluation.rendering.look import Kit, Look
from evaluation.rendering.studio import ScoreGraphic

SIZE_PX, RATE_HZ = (768, 432), 5
WAIT_S, OPENING_S, CUTAWAY_S, CLOSING_S, CARD_S, INSERT_S = 4.0, 6.0, 1.6, 6.0, 16.0, 4.0
CLOSING_FROM_S = 30.0  # in each period's play
TURNED = {1: False, 2: True, 3: True, 4: False}  # extra time starts with the ends of the second half
OTHER_MATCH = Look(home=Kit((40, 220, 240), (150, 60, 20), (40, 220, 240)), away=Kit(*[(30, 30, 30)] * 3), seed=1)


class Recording(NamedTuple):
    shots: list[Shot]
    periods_s: np.ndarray  # (4, 2) kick-offs and ends


def recording(size_px: tuple[int, int] = SIZE_PX, counts_down: bool = False) -> Recording:
    plays = {period: invent_play(50, seed=period, kick_off_s=WAIT_S) for period in TURNED}
    operators = {period: Operator(play.turned() if TURNED[period] else play, size_px) for period, play in plays.items()}
    card = Shot(operators[1], 0, CARD_S, "card")
    other_match = Shot(Operator(invent_play(20, seed=9), size_px), 10, INSERT_S, clock_lead_s=1500, look=OTHER_MATCH)
    warm_up = Shot(Operator(invent_play(9, seed=8, kick_off_s=8).turned(), size_px), 0, INSERT_S, score=False)
    shots, periods_s = [warm_up, card, other_match, card], []
    for period, operator in operators.items():
        kick_off_s = sum(shot.length_s for shot in shots) + WAIT_S
        played_s = PERIOD_ENDS_S[period] - PERIOD_STARTS_S[period] + (0 if counts_down else CLOSING_S / 2)
        opening = Shot(operator, 0, WAIT_S + OPENING_S, period=period, clock_lead_s=-WAIT_S)
        lead_s = played_s - CLOSING_FROM_S - CLOSING_S
        closing = replace(opening, start_s=CLOSING_FROM_S, length_s=CLOSING_S, clock_lead_s=lead_s)
        shots += [opening, replace(opening, start_s=opening.length_s, length_s=CUTAWAY_S, view="close_up"), closing]
        periods_s.append((kick_off_s, sum(shot.length_s for shot in shots)))
        highlight = replace(opening, length_s=INSERT_S, replay_from_s=WAIT_S + 1, old_clock=True, score=period == 1)
        shots += {1: [card, highlight, other_match, card], 4: [card, highlight, card]}.get(period, [card])
    return Recording(shots, np.array(periods_s))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--clock", default="on", choices=["on", "from 0", "down", "added apart", "not"])
    arguments = parser.parse_args()
    shots, periods_s = recording(counts_down=arguments.clock == "down")
    video = arguments.folder / f"recording_{arguments.clock.replace(' ', '_')}.mp4"
    if not video.exists():
        arguments.folder.mkdir(parents=True, exist_ok=True)
        write_video(video, Broadcast(shots, RATE_HZ, graphic=ScoreGraphic(arguments.clock)).frames(), RATE_HZ)
    run = aspogamo.track(video, video.with_suffix(""), workers=1, home_colour="red")
    print(summary(run))
    found = {period.number: period for period in run.match.periods}
    for number, (start_s, end_s) in enumerate(periods_s, start=1):
        if period := found.pop(number, None):
            ends = "right" if (period.home_attacks < 0) == TURNED[number] else "WRONG"
            start_off_s, end_off_s = period.start_s - start_s, period.end_s - end_s
            print(f"Period {number}: start {start_off_s:+.1f} s, end {end_off_s:+.1f} s, ends {ends}")
        else:
            print(f"Period {number}: not found")
    print(f"False periods: {len(found)}")


if __name__ == "__main__":
    main()
