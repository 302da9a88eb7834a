#!/usr/bin/env python3
"""Load a run's exports in the tools whose pinned dependencies clash with ours, each in an environment of its own.

python -m venv spadl && spadl/bin/pip install socceraction "multimethod<2"
python -m venv ball && ball/bin/pip install databallpy kloppy
python scripts/check_consumers.py RUN --socceraction spadl/bin/python --databallpy ball/bin/python
"""

import argparse
import pickle
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import aspogamo

SOCCERACTION = """
import sys, pandas
from socceraction import spadl
from socceraction.vaep import VAEP
actions = spadl.SPADLSchema.validate(pandas.read_csv(sys.argv[1]))
named = spadl.add_names(actions)
assert named[list(actions)].equals(actions), "an id and its name disagree"
features = VAEP().compute_features(pandas.Series({"home_team_id": "home"}), actions)
print("socceraction:", len(features), "actions", actions["type_name"].value_counts().to_dict())
"""
DATABALLPY = """
import pickle, sys, databallpy
with open(sys.argv[1], "rb") as file:
    table = databallpy.get_game_from_kloppy(pickle.load(file)).tracking_data
states = table.value_counts(["ball_status", "team_possession"], dropna=False)
print("DataBallPy:", len(table), "frames", states.to_dict())
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("run", type=aspogamo.Run)
    parser.add_argument("--socceraction", required=True, metavar="PYTHON")
    parser.add_argument("--databallpy", required=True, metavar="PYTHON")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        (actions,) = aspogamo.export(options.run, "spadl", scratch)
        subprocess.run([options.socceraction, "-c", SOCCERACTION, actions], check=True)
        dataset = options.run.to_kloppy()
        for frame in dataset.frames:  # pickle would follow these links to the depth of the whole match
            frame.prev_record = frame.next_record = None
        (path := Path(scratch, "dataset.pickle")).write_bytes(pickle.dumps(dataset))
        subprocess.run([options.databallpy, "-c", DATABALLPY, path], check=True)


if __name__ == "__main__":
    main()
