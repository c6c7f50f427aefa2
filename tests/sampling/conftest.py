import numpy as np
import pytest
from scipy.stats import chisquare


@pytest.fixture
def fit():
    """The p-value of a χ² test of sampled state numbers against a law."""

    def p_value(samples, law):
        counts = np.bincount(samples, minlength=len(law))
        if counts[law == 0].any():
            return 0.0
        return chisquare(counts[law > 0], len(samples) * law[law > 0]).pvalue

    return p_value


@pytest.fixture
def heat_bath():
    """One update's transition matrix, from weights on states that are numbered by their bits."""

    def transitions(weights):
        bits = len(weights).bit_length() - 1
        matrix = np.zeros((len(weights), len(weights)))
        for state in np.flatnonzero(weights):
            for other in state ^ (1 << np.arange(bits)):
                move = weights[other] / (weights[state] + weights[other])
                matrix[state, other] += move / bits
                matrix[state, state] += (1 - move) / bits
        return matrix

    return transitions
