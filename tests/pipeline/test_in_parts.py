"""A match is worked through in parts, and the result does not depend on their size."""

import numpy as np
import pandas as pd
import pytest

import aspogamo
from aspogamo import scratch
from aspogamo.errors import InputError
from aspogamo.pipeline import in_order, pieces
from aspogamo.pipeline.findings import Findings
from aspogamo.review.corrections import Corrections
from aspogamo.scratch import ScratchArray, ScratchTable
from interpolation import parts


def whole(table):
    return table[list(table.columns)]


@pytest.mark.parametrize("seed", range(4))
def test_a_scratch_array_gives_what_an_array_would(seed, monkeypatch):
    monkeypatch.setattr(scratch, "IN_MEMORY_BYTES", 1000)
    monkeypatch.setattr(scratch, "READ_BYTES", 200)
    random = np.random.default_rng(seed)
    truth = random.random((300, *[(), (3,), (2, 2), (40,)][seed])).astype(np.float32)
    stored = ScratchArray.joined(np.split(truth, np.sort([0, 0, *random.integers(0, 300, 6)])))
    keys = [0, -1, 299, [], [5, -2, 5], random.permutation(300), random.random(300) < 0.1, np.s_[:], np.s_[::-7]]
    for key in [*keys, *(slice(*random.integers(-350, 350, 2)) for _ in range(30))]:
        np.testing.assert_array_equal(stored[key], truth[key], strict=True)
    for beyond in (300, [0, 300], [-301]):
        with pytest.raises(IndexError):
            stored[beyond]


def test_a_scratch_table_gives_what_a_data_frame_would():
    truth = pd.DataFrame({"count": np.arange(50, dtype=np.int32), "half": np.arange(50) / 2, "odd": [False, True] * 25})
    stored = ScratchTable.like(truth)
    for rows in (np.s_[:20], np.s_[20:20], np.s_[20:]):
        stored.append(truth[rows])
    is_odd = truth["odd"].to_numpy()
    for pick in (lambda t: t, lambda t: t[15:30][2:], lambda t: t[is_odd], lambda t: t.assign(half=t["odd"])):
        pd.testing.assert_frame_equal(whole(pick(stored)), pick(truth).reset_index(drop=True))


def test_a_temporary_folder_that_cannot_be_written_to_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "gone"))
    with pytest.raises(InputError, match=r"Cannot write a temporary file in .*gone"):
        ScratchArray(np.zeros(scratch.IN_MEMORY_BYTES + 1, np.uint8))


def test_tracks_run_on_over_the_seams_between_pieces(sample_video, sample_folder, monkeypatch):
    at_once = Findings.load(sample_folder)
    monkeypatch.setattr(in_order, "JOB_FRAMES", 15)
    monkeypatch.setattr(pieces, "MARGIN_S", 2.0)  # or else every piece of so short a video would see all of its shot
    aspogamo.track(sample_video, sample_folder, home_colour="red", workers=1)
    in_pieces = Findings.load(sample_folder)

    assert (in_pieces.status == at_once.status).all() and (in_pieces.shots == at_once.shots).all()
    np.testing.assert_allclose(in_pieces.parameters, at_once.parameters, atol=1e-6)
    pd.testing.assert_frame_equal(in_pieces.views, at_once.views)
    tracks, truth = (whole(each.tracks) for each in (in_pieces, at_once))
    assert tracks.set_index(["track", "frame"]).index.is_monotonic_increasing
    assert not tracks.duplicated(["track", "frame"]).any()
    both = truth.query("detection >= 0").merge(tracks, on=["frame", "detection", "score", "look_3"])
    assert len(both) > 0.99 * (truth["detection"] >= 0).sum()
    assert (both.groupby("track_x")["track_y"].nunique() == 1).all()
    assert tracks["track"].nunique() == truth["track"].nunique() > 20
    assert np.hypot(both["x_x"] - both["x_y"], both["y_x"] - both["y_y"]).max() < 0.05
    balls = at_once.ball.merge(in_pieces.ball, on="frame", how="left", validate="1:1")
    assert (np.hypot(balls["x_x"] - balls["x_y"], balls["y_x"] - balls["y_y"]) < 0.3).mean() > 0.95


def test_who_is_who_does_not_depend_on_the_size_of_a_part(sample_run, monkeypatch):
    at_once, _ = Findings.load(sample_run.folder).link(Corrections())
    monkeypatch.setattr(parts, "PART_ROWS", 150)
    for module in ("parts", "linking.shirts", "linking.places", "linking.tracklets"):
        monkeypatch.setattr(f"interpolation.{module}.WIDE_ROWS", 7)
    in_parts, _ = Findings.load(sample_run.folder).link(Corrections())
    assert len(at_once.rows) > 5 * parts.PART_ROWS and in_parts.match == at_once.match
    pd.testing.assert_frame_equal(in_parts.rows, at_once.rows)
    pd.testing.assert_frame_equal(in_parts.links, at_once.links)
