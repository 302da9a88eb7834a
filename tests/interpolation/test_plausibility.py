"""Files whose rows each look right, in the wrong units or on the wrong clock."""

import pytest

from interpolation import InputError, interpolate_file


def interpolate_tables(folder, observations, views=None):
    observations.to_csv(folder / "seen.csv", index=False)
    if views is not None:
        views.to_csv(folder / "views.csv", index=False)
    return interpolate_file(folder / "seen.csv", views=None if views is None else folder / "views.csv", method="paper")


def as_shares(rows):
    return rows.assign(x=rows.x / 105 + 0.5, y=rows.y / 68 + 0.5)


def in_centimetres(rows):
    return rows.assign(x=rows.x * 100, y=rows.y * 100)


def with_ball(rows, change):
    return rows.mask(rows.team == "ball", change(rows))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (as_shares, "the players keep within 2"),
        (lambda rows: rows.assign(x=rows.x / 52.5, y=rows.y / 34), "the players keep within 2"),
        (lambda rows: with_ball(rows.assign(time_s=rows.time_s * 50), as_shares), "the ball keeps within 2"),
        (lambda rows: with_ball(rows, in_centimetres), "ball positions are metres"),
        (lambda rows: rows.assign(y=(rows.y + 34).clip(upper=58)), "of players are off the pitch"),
        (lambda rows: rows.assign(x=rows.y, y=rows.x), "x and y were swapped"),
        (lambda rows: rows.assign(time_s=rows.time_s * 1000), "time_s goes up by 100 "),
    ],
)
def test_observations_in_other_units_are_refused(match, tmp_path, change, message):
    with pytest.raises(InputError, match=rf"seen\.csv.*{message}"):
        interpolate_tables(tmp_path, change(match.truth[match.truth.time_s < 10]))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda views: views.assign(time_s=views.time_s + 2700), "from 2700 to 2820 s, .* from 0 to 120 s"),
        (lambda views: views.assign(time_s=views.time_s + 20), "outside the view"),
        (lambda views: views.assign(period=2), "none of the observations' periods"),
        (as_shares, "outside the view"),
        (in_centimetres, "far from the pitch"),
    ],
)
def test_views_that_do_not_fit_the_observations_are_refused(match, tmp_path, change, message):
    observations, views = match.broadcast()
    with pytest.raises(InputError, match=rf"views\.csv.*{message}"):
        interpolate_tables(tmp_path, observations, change(views))


@pytest.mark.parametrize("views_end_s", [-1, 3, 120])
def test_views_may_cover_less_or_more_than_the_observations(match, tmp_path, views_end_s):
    observations, views = match.broadcast()
    result = interpolate_tables(tmp_path, observations[observations.time_s <= 10], views[views.time_s <= views_end_s])
    assert len(result.tracking) == 101 * 23
