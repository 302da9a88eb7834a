"""No input replaces another's results, and no reader trusts a changed table or another video."""

import shutil

import numpy as np
import pandas as pd
import pytest

import aspogamo
from aspogamo.errors import InputError
from aspogamo.run.folder import Folder
from aspogamo.run.source import Source, check_covers
from aspogamo.video.writer import write_video


@pytest.fixture
def observed(released):
    def write(path, shift_s=0.0, rows=slice(300)):
        path.parent.mkdir(exist_ok=True)
        table = pd.read_csv(released / "observations.csv")[rows]
        table.assign(time_s=table["time_s"] + shift_s).to_csv(path, index=False)
        return path

    return write


@pytest.mark.parametrize("is_from_0_1", [False, True])
def test_only_the_same_observations_run_again(tmp_path, observed, is_from_0_1):
    first, out = observed(tmp_path / "a" / "o.csv"), tmp_path / "out"
    aspogamo.interpolate(first, out)
    if is_from_0_1:
        (out / ".aspogamo" / "inputs.json").unlink()
    result = (out / "tracking.csv").read_bytes()
    with pytest.raises(InputError, match="another input"):
        aspogamo.interpolate(observed(tmp_path / "b" / "o.csv", 100), out)
    assert (out / "tracking.csv").read_bytes() == result
    aspogamo.interpolate(observed(first, rows=slice(400)), out)
    assert len((out / "tracking.csv").read_bytes()) > len(result)
    aspogamo.interpolate(first.rename(tmp_path / "moved.csv"), out)


def test_pictures_and_runs_may_be_added_but_not_left_out(tmp_path):
    one, two, three = paths = [tmp_path / name for name in "123"]
    for path in paths:
        path.write_text(path.name)
    with Folder.locked(tmp_path / "out") as folder:
        Source(folder, "stills", [one, two]).record("camera", pd.DataFrame())
        Source(folder, "stills", [three, two, one])
        for kind, others in (("stills", [one]), ("stills", [one, three]), ("fused", [one, two])):
            with pytest.raises(InputError, match="another input"):
                Source(folder, kind, others)


def test_a_part_must_cover_the_earlier_one(released, sample_video):
    for part in ({"start": 3}, {"end": 3}):
        with pytest.raises(InputError, match=r"results from 0\.0 s to 12\.0 s"):
            aspogamo.track(sample_video, released, **part)
    pd.read_csv(released / "camera.csv")[50:100].to_csv(released / "camera.csv", index=False)
    check_covers(Folder(released), range(50, 100))
    check_covers(Folder(released), range(300))
    with pytest.raises(InputError, match="covers"):
        check_covers(Folder(released), range(51, 300))


def cut(path):
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:100]))


def test_a_released_run_s_cut_table_is_refused(released):
    cut(released / "tracking.csv")
    with pytest.raises(InputError, match=r"tracking\.csv was changed or cut short"):
        aspogamo.export(released, "parquet")


def test_a_mailed_run_opens_and_still_knows_its_tables(tmp_path, released, observed):
    run = aspogamo.interpolate(observed(tmp_path / "o.csv"), tmp_path / "out")
    for folder in (released, run.folder):
        shutil.rmtree(folder / ".aspogamo")
    assert len(aspogamo.Run(released).tracking) == 300 * 23
    assert len(aspogamo.Run(run.folder).tracking) == len(run.tracking)
    cut(run.folder / "tracking.csv")
    with pytest.raises(InputError, match="cut short"):
        aspogamo.Run(run.folder).table("tracking")


@pytest.mark.parametrize("was_mailed", [False, True])
def test_only_the_run_s_own_video_is_used(released, sample_video, was_mailed):
    if was_mailed:
        shutil.rmtree(released / ".aspogamo")
    old, facts = released.parent / "old" / "sample.mp4", released / "run.json"
    facts.write_text(facts.read_text().replace("/matches/sample.mp4", old.as_posix()))
    old.parent.mkdir()
    with pytest.raises(InputError, match="no longer there: put the video"):
        aspogamo.export(released, "video")
    write_video(old, [np.zeros((720, 1280, 3), np.uint8)] * 2, 25)
    with pytest.raises(InputError, match="is not the video"):
        aspogamo.export(released, "video")
    shutil.copy(sample_video, released.parent)
    assert aspogamo.Run(released).video.frame_count == 300
