"""What users stored with a released version must open whole.

`run_1.tar.xz` is the sample as commit b70bf33 tracked it (run 1, calibration 1), less its cache. Its corrections
(version 1) name five people, swap two tracks, and substitute Eli Costa for Dee Okafor at frame 175.
`run_2.tar.xz` is that run as commit abb423b tracked it again, with all three formats at version 2.
"""

import json
import shutil
import tarfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import aspogamo
from aspogamo.review.corrections import Correction, Corrections, Mend

# Name, shirt number, a frame, and who stands there in the sample's truth.
NAMED = [
    ("Ana Müller", 9, 30, "home_10"),
    ("Ana Müller", 9, 279, "home_10"),
    ("Bo Nilsson", 4, 30, "away_11"),
    ("Cem Yılmaz", 17, 279, "away_9"),  # noqa: RUF001
    ("Dee Okafor", 6, 30, "home_6"),
    ("Eli Costa", 21, 279, "home_6"),
]


@pytest.fixture(params=[1, 2])
def version(request):
    return request.param


@pytest.fixture
def stored(tmp_path, sample_video, version):
    """The run's folder, with its video beside it."""
    with tarfile.open(Path(__file__).with_name(f"run_{version}.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    shutil.copy(sample_video, tmp_path)
    return tmp_path / "sample_tracking"


@pytest.fixture
def check_names(sample_video):
    truth = pd.read_csv(sample_video.with_name("sample_truth.csv")).set_index(["frame", "player"])

    def check(rows):
        """`rows` are those of tracking.csv, with each player's name and number."""
        for name, number, frame, person in NAMED:
            (row,) = rows[(rows["name"] == name) & (rows["frame"] == frame)].itertuples()
            true = truth.loc[frame, person]
            assert row.number == number and np.hypot(row.x - true.x, row.y - true.y) < 1, name
        assert rows["frame"][rows["name"] == "Dee Okafor"].max() < rows["frame"][rows["name"] == "Eli Costa"].min()
        assert (rows[rows["team"] == "home"].groupby("frame").size() == 11).all()

    return check


def named_rows(folder):
    run = aspogamo.Run(folder)
    return run.tracking.astype({"player": str}).merge(run.players[["player", "name", "number"]], on="player")


def test_it_opens(stored, version, check_names):
    run = aspogamo.Run(stored)
    assert run.team_names == {"home": "Reds", "away": "Whites"}
    assert run.tracking["z"].isna().all() == run.observations["z"].isna().all() == (version == 1)
    assert run.camera_at(30) is not None and len(run.motion_models().sample(5))
    check_names(named_rows(stored))


def test_it_exports(stored, check_names):
    (path,) = aspogamo.export(stored, "parquet")
    check_names(pd.read_parquet(path))
    for kind in ("epts", "cdf", "mot", "statsbomb", "soccernet"):
        assert all(path.stat().st_size for path in aspogamo.export(stored, kind))


def test_its_corrections_apply_again(stored, check_names):
    assert not [line for line in aspogamo.apply_corrections(stored).warnings if "Correction" in line]
    check_names(named_rows(stored))


def test_it_is_tracked_again_with_its_calibration(stored, check_names):
    calibration = stored / "calibration.json"
    aspogamo.track(stored.with_name("sample.mp4"), stored, calibration=calibration, home_colour="red", workers=1)
    check_names(named_rows(stored))


def test_its_corrections_are_kept_whole_when_another_is_added(stored, version):
    before = json.loads((stored / "corrections.json").read_bytes())
    Corrections.load(stored).then(Correction("remove a pass", mend=Mend(30, "pass"))).save(stored)
    after = json.loads((stored / "corrections.json").read_bytes())
    assert (before["version"], after["version"]) == (version, 2)
    assert (after["steps"][:-1], after["shirts_bgr"]) == (before["steps"], before["shirts_bgr"])
    assert Corrections.load(stored).steps[-1].mend == Mend(30, "pass")
