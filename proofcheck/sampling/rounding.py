"""An Ising model in integers, with a bound on what the rounding can change.

Rows of int16 are a quarter of the memory traffic of float64, and their sums never drift.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .chains import aligned_zeros
from .compiled import CELLS, LANES
from .inputs import STRIP, Floats

DECISIVE_FIELD = 32.0  # Past every threshold logit(u)/2 that 52 random bits can give.
LARGEST_SUM = 2**30
FEW_LEVELS = 256
COARSE_SHARE = 0.1  # Gaussian couplings leave about 0.03 of themselves with few levels.


class RoundedModel(NamedTuple):
    """For every x, unit · (couplings · x + fields) is within `slack` of Jx + h.

    The exception is a field h so strong that it alone decides its spin: it is capped at one that
    still does. When u is in cell c, a spin whose aligned sum is below limits[c, 0] surely flips,
    and from limits[c, 1] on it surely stays. `coarse` means that a few large couplings leave the
    others too few digits for the sums to serve as measurements.
    """

    J: Floats
    h: Floats
    couplings: NDArray[np.int16]
    fields: NDArray[np.int32]
    limits: NDArray[np.int32]
    unit: float
    slack: float
    coarse: bool


def threshold_limits(unit: float, slack: float) -> NDArray[np.int32]:
    u = np.linspace(0, 1, CELLS + 1)
    with np.errstate(divide="ignore"):
        thresholds = np.log(u / (1 - u)) / 2
    limits = [np.floor((thresholds[:-1] - slack) / unit), np.ceil((thresholds[1:] + slack) / unit)]
    return np.stack(limits, axis=1).clip(-(2**31), 2**31 - 1).astype(np.int32)


def round_model(J: Floats, h: Floats) -> RoundedModel:
    n = len(h)
    largest = float(max(J.max(), -J.min()))
    cap = 1.01 * n * largest + DECISIVE_FIELD
    unit = max(largest / np.iinfo(np.int16).max, 2 * cap / LARGEST_SUM)
    couplings = aligned_zeros((n, math.ceil(n / LANES) * LANES), np.int16)
    worst_row, nonzero, precise = 0.0, 0, 0
    for top in range(0, n, STRIP):
        strip = J[top : top + STRIP] / unit
        couplings[top : top + STRIP, :n] = nearest = np.rint(strip)
        worst_row = max(worst_row, float(np.abs(strip - nearest).sum(axis=1).max()))
        nonzero += int(np.count_nonzero(strip != 0))
        precise += int(np.count_nonzero(np.abs(couplings[top : top + STRIP]) >= FEW_LEVELS))
    fields = np.rint(h.clip(-cap, cap) / unit).astype(np.int32)
    float_error = (n + 64) * 2.0**-51 * cap  # Of a sum of n terms, and of a threshold.
    slack = unit * (worst_row + 0.5) + float_error
    coarse = nonzero - precise > COARSE_SHARE * nonzero
    return RoundedModel(J, h, couplings, fields, threshold_limits(unit, slack), unit, slack, coarse)
