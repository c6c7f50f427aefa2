import numpy as np
import pytest
from scipy.signal import lfilter

from proofcheck.sampling import estimate


@pytest.mark.parametrize("memory", [0, 0.5, 0.95])
def test_an_autoregressive_series_gets_its_known_time_and_error(memory):
    series = lfilter([1], [1, -memory], np.random.default_rng(1).standard_normal((4, 100_000)))
    found = estimate(series, every=3)
    assert found.autocorrelation_time == pytest.approx(1.5 * (1 + memory) / (1 - memory), rel=0.1)
    assert found.error == pytest.approx(series.size**-0.5 / (1 - memory), rel=0.05)
    assert found.reliable


def test_chains_stuck_apart_are_not_trusted():
    found = estimate(np.random.default_rng(1).standard_normal((2, 5000)) + np.array([[-3], [3]]))
    assert not found.reliable
    assert found.error > 1


@pytest.mark.parametrize("series", [[1.0], [2.0] * 500, [1.0, 2.0], [[1.0], [2.0]], [1, 5, 2]])
def test_a_short_or_frozen_series_is_not_trusted(series):
    found = estimate(series)
    assert found.mean == pytest.approx(np.mean(series))
    assert np.isfinite(found.error)
    assert not found.reliable
