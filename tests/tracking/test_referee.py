import numpy as np
import pytest

from aspogamo.identity.referee import unrecognised_referee

NAVY, WHITE, BLACK = np.tile((22, 8, -25), 3), np.tile((85, 0, 0), 3), np.tile((12, 0, 0), 3)


def pieces(seed, referee_pieces):
    looks = np.array([NAVY] * 12 + [WHITE] * 12 + [BLACK] * referee_pieces, float)
    teams = np.array([0] * 12 + [1] * 12 + [0] * referee_pieces)
    return looks + np.random.default_rng(seed).normal(0, 3, looks.shape), np.full(len(looks), 30.0), teams


@pytest.mark.parametrize("seed", range(5))
def test_a_black_referee_among_navy_is_found_in_all_his_pieces(seed):
    looks, views, teams = pieces(seed, 2)
    assert np.flatnonzero(unrecognised_referee(looks, views, teams, teams < 0)).tolist() == [24, 25]


@pytest.mark.parametrize("seed", range(5))
def test_no_player_is_taken_when_the_referee_is_out_of_view(seed):
    looks, views, teams = pieces(seed, 0)
    assert not unrecognised_referee(looks, views, teams, teams < 0).any()


def test_an_odd_player_stays_one_when_the_referee_is_known():
    looks, views, teams = pieces(0, 2)
    teams[25] = -1
    assert not unrecognised_referee(looks, views, teams, teams < 0).any()


def test_a_player_in_the_sun_is_no_referee():
    looks, views, teams = pieces(0, 0)
    looks[0] += np.tile((25, 0, 12), 3)
    assert not unrecognised_referee(looks, views, teams, teams < 0).any()
