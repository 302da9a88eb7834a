import subprocess
import sys

SCRIPT = """
import sys
import aspogamo.cli, aspogamo.pipeline.track
print(*{"numpy", "av"} & sys.modules.keys())
import aspogamo.pipeline.surveying
print(*{"numba"} & sys.modules.keys())
import aspogamo.pipeline.survey, aspogamo.pipeline.pixels
print(*{"pandas", "scipy.linalg", "scipy.special", "scipy.ndimage", "jinja2"} & sys.modules.keys())
"""


def test_a_helper_can_start_early_and_loads_only_what_pictures_need():
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True, check=True)
    assert done.stdout.split() == []


def test_an_export_starts_without_scipys_solvers():
    script = "import sys, aspogamo.exports.export; print(*{'scipy.linalg', 'scipy.special'} & sys.modules.keys())"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout.split() == []
