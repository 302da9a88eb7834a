"""The code in docs/python.md runs as written, and plots what it says."""

import re
from pathlib import Path

import matplotlib
import numpy as np
import pandas as pd

ROOT = Path(__file__).parents[2]


def test_the_examples_go_from_the_sample_video_to_plots(tmp_path, monkeypatch):
    matplotlib.use("agg")
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    page = page.replace('"sample_videos/', f'"{ROOT.as_posix()}/sample_videos/')
    moment, heat_map, export = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    names = {}

    exec(moment, names)
    drawn = np.concatenate([dots.get_offsets() for dots in names["axes"].collections[-3:]])
    truth = pd.read_csv(ROOT / "sample_videos/sample_truth.csv").query("frame == 50 and visible and team != 'official'")
    errors_m = np.linalg.norm(truth[["x", "y"]].to_numpy()[:, None] - drawn, axis=2).min(axis=1)
    assert len(drawn) == 23
    assert np.median(errors_m) < 1

    exec(heat_map, names)
    his_rows = names["table"].query("player == 'home_7'")
    np.testing.assert_allclose(names["path"].abs(), his_rows[["x", "y"]][::5].abs(), atol=0.02)  # turned or not
    assert names["axes"].collections[-1].get_array().sum() > 0
    assert Path("moment.png").exists() and Path("heat_map.png").exists()

    exec(export, names)
    assert pd.read_parquet(names["parquet"])["time_s"].agg(["min", "max"]).tolist() == [2, 4]
