"""The three tables that tell the game."""

import pandas as pd

from aspogamo.game.event import events_table
from aspogamo.game.play import Play
from aspogamo.game.running import running_table
from aspogamo.game.scene import Scene
from aspogamo.run.run import Run
from aspogamo.settings import load_settings


def game_tables(run: Run, **thresholds_km_h: float) -> dict[str, pd.DataFrame]:
    """`play`, `events` and `running`, worked out afresh from a run's paths.

    `jog_km_h`, `run_km_h`, `fast_km_h` and `sprint_km_h` replace the run's own speed thresholds.
    """
    bands = load_settings(None, **vars(run.facts.speed_bands) | thresholds_km_h).speed_bands
    scene = Scene.of(run)
    play = Play.of(scene)
    running = running_table(scene, play.in_play, bands)
    return {"play": play.table(run), "events": events_table(scene, play.events), "running": running}
