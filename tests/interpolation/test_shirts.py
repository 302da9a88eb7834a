"""What readings of shirts do and do not show."""

from types import SimpleNamespace

import numpy as np
import pytest

from interpolation.linking.evidence import NUMBERS, Evidence, Readings
from interpolation.linking.shirts import Shirts, sure_numbers
from interpolation.linking.substitutions import find_substitutes


def found(*spells):
    """Each spell is a tracklet: its start, its end, the number read, and for how many seconds it is read."""
    clock_s = np.concatenate([start_s + np.arange(0, read_s, 0.5) for start_s, _, _, read_s in spells])
    of_row = np.repeat(np.arange(len(spells)), [2 * spell[3] for spell in spells])
    log_ratios = np.where(np.arange(NUMBERS) == np.array(spells)[of_row, 2:3], 3.0, -3.0)
    evidence = Evidence(clock_s, None, None, of_row, Readings(np.arange(len(of_row)), log_ratios))
    shirts = Shirts(evidence, SimpleNamespace(of_row=of_row))
    return find_substitutes(shirts, np.array(spells, float)[:, :2], np.zeros(len(spells), int))


STARTER = [(0, 30, 28, 5), (60, 90, 28, 5), (120, 150, 28, 5)]


def test_a_substitute_is_known_from_one_track_on_which_he_is_read_for_long():
    (substitute,) = found(*STARTER, (200, 230, 44, 12))
    assert (substitute.old_number, substitute.new_number, substitute.change.clock_s) == (28, 44, 175)


@pytest.mark.parametrize(
    "spells",
    [
        [*STARTER, (200, 230, 44, 2)],
        [*STARTER, (200, 230, 44, 12), (260, 290, 28, 12)],
        [(-50, -20, 26, 12), *STARTER],
    ],
    ids=["a glimpse", "the old number returns", "misread at the start"],
)
def test_a_misreading_is_no_substitution(spells):
    assert not found(*spells)


@pytest.mark.parametrize("listed", [(7,), (7, 9), tuple(range(1, 8))])
def test_a_short_line_up_gives_no_number_to_someone_who_was_never_read(listed):
    nobody = np.zeros(0, int)
    evidence = Evidence(nobody, None, None, nobody, squad_numbers=listed)
    shirts = Shirts(evidence, SimpleNamespace(of_row=nobody))
    assert not sure_numbers(shirts.chances(nobody, 10, {}))
