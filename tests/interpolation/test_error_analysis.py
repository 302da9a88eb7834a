"""The error-analysis script, on a file that kloppy reads."""

import sys

import numpy as np
import pandas as pd
import pytest

pytest.importorskip("kloppy")
analyse_errors = pytest.importorskip("evaluation.analyse_errors")


def write_metrica(truth, team, path):
    """Metrica's CSV: 25 frames a second, scaled from 0 to 1."""
    wide = truth[truth.team.isin([team, "ball"])].pivot(index="time_s", columns="player", values=["x", "y"])
    names, times_s = [*(f"{team}_{number}" for number in range(1, 12)), "ball"], np.arange(751) / 25
    scaled = [
        np.interp(times_s, wide.index, wide[axis, name]) / size + 0.5
        for name in names
        for axis, size in (("x", 105), ("y", 68))
    ]
    header = [f",,,{team}", ",,," + "".join(f"{number},," for number in range(1, 12)), "Period,Frame,Time"]
    table = np.c_[np.ones(751), np.arange(1, 752), times_s, np.transpose(scaled)]
    np.savetxt(path, table, "%g", ",", header="\n".join(header), comments="")


def test_a_kloppy_file_gives_the_papers_table_and_figures(match, tmp_path, monkeypatch):
    for team in ("home", "away"):
        write_metrica(match.truth, team, tmp_path / f"{team}.csv")
    (tmp_path / "events.csv").write_text("period,time_s\n1,4.9\n1,20.2\n")
    monkeypatch.chdir(tmp_path)
    words = "script metrica.load_tracking_csv home_data=home.csv away_data=away.csv --events events.csv -o out"
    monkeypatch.setattr(sys, "argv", words.split())
    analyse_errors.main()

    summary = pd.read_csv("out/summary.csv", index_col="subset")
    at_events = match.truth[match.truth.time_s.isin([5, 20]) & (match.truth.role == "player")]
    assert summary.positions["at events, off camera"] == match.is_hidden(at_events).sum()
    assert summary["median"]["out of phase, seen in the frame before"] < 0.3
    assert 1 < summary["mean"]["in phase, off camera"] < 8
    assert {path.name for path in (tmp_path / "out").iterdir()} == {"summary.csv", "errors.png", "examples.png"}
