import logging
import shutil
from dataclasses import dataclass, replace

import numpy as np
import pytest

import aspogamo
from aspogamo.ball.candidates import BallCandidates
from aspogamo.camera.follow.record import Verdict, new_record
from aspogamo.football.people import People
from aspogamo.pipeline.analysis import Analyses, Analysis
from aspogamo.pipeline.calibration import Calibration
from aspogamo.pipeline.fingerprint import PACKAGE, code_digest
from aspogamo.rows import Rows

STAGES = ("aspogamo.pipeline.survey", "aspogamo.pipeline.pixels")


def digests_after(folder, names, addition):
    package = shutil.copytree(PACKAGE, folder / "aspogamo", ignore=shutil.ignore_patterns("__pycache__"))
    for name in names:
        assert (package / name).exists()
        (package / name).write_bytes(addition((package / name).read_bytes()))
    return [code_digest(stage, package) for stage in STAGES]


@pytest.mark.parametrize(
    ("names", "edit", "changes"),
    [
        (["detection/detector.py"], lambda code: code.replace(b'"""', b'"""New. ', 1) + b"# a comment\n", [0, 0]),
        (
            ["identity/linking.py", "report/page.py", "exports/cdf.py", "ball/path.py"],
            lambda code: code + b"X=1",
            [0, 0],
        ),
        (["game/fitted.json"], lambda data: data + b" ", [0, 0]),
        (["tracking/kalman.py"], lambda code: code + b"X=1", [0, 1]),
        (["camera/projection.py"], lambda code: code + b"X=1", [1, 1]),
        (["ball/networks/judge.onnx"], lambda data: data + b" ", [1, 1]),
    ],
)
def test_a_stage_depends_on_just_the_code_that_it_imports(tmp_path, names, edit, changes):
    after = digests_after(tmp_path, names, edit)
    assert [digest != code_digest(stage) for digest, stage in zip(after, STAGES, strict=True)] == changes


@dataclass(frozen=True, eq=False)
class Crops(Rows):
    digits: np.ndarray
    pixels: np.ndarray


@dataclass(frozen=True, eq=False, kw_only=True)
class WithCrops(Analysis):
    crops: Crops


class AnalysesWithCrops(Analyses):
    row_type = WithCrops


@pytest.mark.parametrize("counts", [[2, 0, 3, 1], [0, 0]])
def test_analyses_come_back_from_their_file_with_any_new_field(tmp_path, counts):
    random, made = np.random.default_rng(0), []
    for frame, count in enumerate(counts):
        people, balls = (
            type(empty)(*(random.integers(0, 999, (count, *each.shape[1:])) / 8 for each in vars(empty).values()))
            for empty in (People.nobody(), BallCandidates.none())
        )
        camera = new_record(Verdict.CONFIRMED)
        camera["information"], camera["joined"] = random.random((10, 10)), frame % 2
        crops = Crops(random.integers(0, 99, count), random.integers(0, 256, (count, 4, 6), np.uint8))
        made.append(
            WithCrops(frame, frame / 25, random.integers(0, 256, 50, np.uint8), camera, people, balls, crops=crops)
        )
    AnalysesWithCrops.of(made).save(tmp_path / "chunk.parquet")
    stored = AnalysesWithCrops.load(tmp_path / "chunk.parquet")

    joined = AnalysesWithCrops.joined([stored.between(0, 1), stored.between(1, len(counts))])
    for read, truth in zip(joined, made, strict=True):
        assert (read.frame, read.time_s, read.camera) == (truth.frame, truth.time_s, truth.camera)
        np.testing.assert_array_equal(read.signature, truth.signature, strict=True)
        for name in ("people", "balls", "crops"):
            for field, values in vars(getattr(truth, name)).items():
                np.testing.assert_array_equal(getattr(getattr(read, name), field), values, strict=True)


def test_one_click_redoes_one_chunk_and_the_old_files_go(sample_video, sample_run, sample_folder, tmp_path, caplog):
    cache = sample_folder / ".aspogamo" / "cache"
    before = set(cache.iterdir())
    surveyed = Calibration.load(sample_folder / "calibration.json")
    camera = sample_run.camera_at(31)
    pin = surveyed.rig.mounts[0].camera(camera.pose, camera.size_px)
    replace(surveyed, rig=surveyed.rig.with_pin(31, pin)).save(tmp_path / "clicked.json")

    with caplog.at_level(logging.INFO, "aspogamo"):
        aspogamo.track(sample_video, sample_folder, calibration=tmp_path / "clicked.json", home_colour="red", workers=1)
    after = set(cache.iterdir())
    assert "1 of 2 chunks are in the cache" in caplog.messages
    assert [path.name[:5] for path in before & after] == ["chunk"]
    assert sorted(path.name[:5] for path in after - before) == ["chunk", "surve"]


def test_a_chunk_cut_short_is_made_again(sample_video, sample_run, sample_folder):
    chunk = min(sample_folder.rglob("chunk-*"))
    chunk.write_bytes((whole := chunk.read_bytes())[:5000])
    aspogamo.track(sample_video, sample_folder, home_colour="red", workers=1)
    assert chunk.read_bytes() == whole
