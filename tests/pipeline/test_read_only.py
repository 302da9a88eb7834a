import os
import shutil
import subprocess
import sys

from aspogamo.pipeline.fingerprint import PACKAGE

SCRIPT = """
import numpy, aspogamo.pipeline.passes, interpolation.best.beliefs
from aspogamo.identity.switching import best_states
print(aspogamo.__file__, best_states(numpy.array([[0.0, 9], [9, 0]]), numpy.ones(2)).tolist())
"""


def test_compiled_code_runs_with_nowhere_to_cache_it(tmp_path):
    """A file stands where each folder would be made, since permissions do not hold root back."""
    for name in ("aspogamo", "interpolation"):
        shutil.copytree(PACKAGE.parent / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))
    for path in [*(module.with_name("__pycache__") for module in tmp_path.rglob("__init__.py")), tmp_path / "home"]:
        path.touch()
    environment = {name: value for name, value in os.environ.items() if "CACHE" not in name}
    environment |= {"HOME": str(tmp_path / "home"), "PYTHONPATH": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", SCRIPT], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.stdout == f"{tmp_path / 'aspogamo' / '__init__.py'} [1, 0]\n", done.stderr
