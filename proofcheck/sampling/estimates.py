"""Means of correlated series, with autocorrelation times and error bars."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from proofcheck.errors import InputError

from .inputs import real_array

RELIABLE_LENGTH = 100  # In autocorrelation times.


@dataclass(frozen=True)
class Estimate:
    """A mean and its standard error.

    `autocorrelation_time` is 1/2 + Σ_{t ≥ 1} ρ(t), in sweeps, or None if the series never moved.
    `reliable` is false if the chains are too short, or disagree too much, to trust the error.
    """

    mean: float
    error: float
    autocorrelation_time: float | None
    reliable: bool


def estimate(series: ArrayLike, every: int = 1) -> Estimate:
    """Estimate the mean of a chains × records array whose records are `every` sweeps apart."""
    values = np.atleast_2d(real_array("series", series)).astype(float)
    if values.ndim != 2 or values.size == 0:
        raise InputError(f"series must be a chains × records array, but has shape {values.shape}")
    mean, length = float(values.mean()), values.shape[1]
    if values.min() == values.max():
        return Estimate(mean, 0.0, None, reliable=False)

    # Centred on the mean of all chains, so that chains stuck apart show as a long memory.
    scale = float(np.ptp(values))
    padded = 1 << (2 * length - 1).bit_length()
    power = np.abs(np.fft.rfft((values - mean) / scale, padded)) ** 2
    covariance = np.fft.irfft(power.mean(axis=0), padded)[: length + length % 2] / length

    # Geyer: in a reversible chain these sums are positive, so the first that is not is noise.
    pairs = covariance[::2] + covariance[1::2]
    signal = pairs[np.logical_and.accumulate(pairs > 0)]
    # Heat-bath dynamics has no negative eigenvalue, so it never beats independent samples.
    time = max(float(signal.sum() / covariance[0]) - 0.5, 0.5)
    error = scale * math.sqrt(2 * time * covariance[0] / values.size)
    return Estimate(mean, error, time * every, reliable=length >= RELIABLE_LENGTH * time)
