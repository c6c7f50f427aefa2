import math

import numpy as np
import pytest

from proofcheck.errors import InputError
from proofcheck.sampling import (
    GraphModel,
    enumerate_graphs,
    gibbs_measure,
    sk_couplings,
    spectral_gap,
)


@pytest.mark.parametrize("n", [1, 2, 3, 8])
@pytest.mark.parametrize("beta", [0, 0.01, 0.5, 2, 6])
def test_measure_and_gap_match_dense_algebra(n, beta, heat_bath):
    J, h = sk_couplings(n, beta, seed=n), np.linspace(-0.2, 0.5, n)
    measure = gibbs_measure(J, h)
    weights = np.exp([x @ J @ x / 2 + h @ x for x in measure.states])
    assert measure.probabilities == pytest.approx(weights / weights.sum())
    transitions = heat_bath(weights)
    second = np.linalg.eigvalsh(np.sqrt(transitions * transitions.T))[-2]
    assert spectral_gap(J, h) == pytest.approx(n * (1 - second), abs=1e-8)


@pytest.mark.parametrize("coupling", [0.3, -2, 1000])
def test_one_coupled_pair_among_free_spins(coupling):
    J = np.zeros((13, 13))
    J[2, 11] = J[11, 2] = coupling
    assert spectral_gap(J) == pytest.approx(1 - math.tanh(abs(coupling)), abs=1e-8)


def test_sizes_past_the_limits_are_refused():
    with pytest.raises(InputError, match="at most 20 spins"):
        spectral_gap(np.zeros((21, 21)))
    with pytest.raises(InputError, match="at most 7 vertices"):
        enumerate_graphs(GraphModel(8))
