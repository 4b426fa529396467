"""A short run of the simulation behind the documented coverage."""

from interval_coverage import coverage


def test_the_interval_covers_where_fixed_parameters_do_not():
    """One sample's share varies by 16 points, so it takes 40 to put 90% two errors below 95%."""
    _, ours, fixed = coverage("pitman-yor", 0.4, 2, 168, 1680, 40)
    assert ours[0] > 0.9 > 0.8 > fixed[0]
