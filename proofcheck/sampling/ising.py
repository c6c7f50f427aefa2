"""Random-scan heat-bath dynamics for the measure exp(xᵀJx/2 + h·x) on {−1, +1}ⁿ."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from proofcheck.errors import InputError

from . import inputs
from .chains import Meter, Progress, Schedule, aligned_zeros, generator, spacing
from .compiled import run_spins
from .estimates import Estimate
from .inputs import Floats
from .rounding import round_model

OBSERVABLES = ("energy", "magnetisation", "squared_field")
DEFAULT_SNAPSHOTS = 100
DEFAULT_SNAPSHOT_SPINS = 1 << 23  # Fewer snapshots are kept if they would hold more spins.


@dataclass(frozen=True)
class IsingRun:
    """The outcome of `glauber`. The first axis of every array is the chain.

    Spins are exact. A recorded local field, or energy per spin, may be off by `rounding`.
    """

    schedule: Schedule
    states: NDArray[np.int8]
    traces: dict[str, Floats]
    snapshots: NDArray[np.int8]
    local_fields: NDArray[np.float32]
    snapshot_every: int
    rounding: float

    @cached_property
    def estimates(self) -> dict[str, Estimate]:
        return self.schedule.estimates(self.traces)


def sk_couplings(n: int, beta: float, *, seed: int) -> Floats:
    """A symmetric matrix with zero diagonal and independent N(0, β²/n) entries above it."""
    n = inputs.whole_number("n", n, 1)
    inputs.require_room_for_couplings(n)
    if inputs.finite("beta", beta) < 0:
        raise InputError(f"beta must not be negative, but is {beta}")
    random = generator(seed, "couplings")
    J = np.zeros((n, n))
    for i in range(n):
        J[i, :i] = J[:i, i] = random.standard_normal(i) * (float(beta) / math.sqrt(n))
    return J


def starting_spins(start: ArrayLike | None, chains: int, n: int, seed: int) -> NDArray[np.int8]:
    if start is None:
        return generator(seed, "start").choice(np.array([-1, 1], np.int8), (chains, n))
    spins = inputs.real_array("start", start)
    if spins.shape not in ((n,), (chains, n)):
        raise InputError(f"start must have shape ({n},) or ({chains}, {n}), but has {spins.shape}")
    if (wrong := spins[np.abs(spins) != 1]).size:
        raise InputError(f"start must hold only +1 and -1, but holds {wrong[0]}")
    return np.full((chains, n), spins, np.int8)


def glauber(
    J: ArrayLike,
    h: ArrayLike | None = None,
    *,
    sweeps: int,
    chains: int = 1,
    seed: int,
    threads: int | None = None,
    start: ArrayLike | None = None,
    burn_in: int | None = None,
    snapshots: int | None = None,
    progress: Progress | None = None,
) -> IsingRun:
    """Run independent chains for `sweeps` sweeps, each of n updates at uniformly random sites.

    Chains begin at `start`, or uniformly at random. Estimates leave out the first `burn_in`
    sweeps, by default a fifth. Each chain keeps its spins and local fields at up to `snapshots`
    evenly spaced times. `progress` is called with the share done. The result does not depend
    on `threads`.
    """
    schedule = Schedule.checked(sweeps, chains, burn_in)
    J, h = inputs.ising_model(J, h)
    sweeps, chains, n = schedule.sweeps, schedule.chains, len(h)
    if snapshots is None:
        snapshots = min(DEFAULT_SNAPSHOTS, DEFAULT_SNAPSHOT_SPINS // (chains * n))
    snapshot_every = spacing(sweeps, inputs.whole_number("snapshots", snapshots, 0))
    kept = sweeps // snapshot_every
    inputs.require_memory(
        10 * n * n + chains * (n * (9 + 5 * kept) + 8 + 24 * schedule.records),
        f"{chains} chains of {n} spins with {kept} snapshots each",
    )
    keys = schedule.keys(seed)
    states = starting_spins(start, chains, n, seed)
    model = round_model(J, h)
    traces = np.empty((chains, len(OBSERVABLES), schedule.records))
    spins = np.empty((chains, kept, n), np.int8)
    fields = np.empty((chains, kept, n), np.float32)

    def work(share: slice, meter: Meter) -> None:
        sums = aligned_zeros(model.couplings.shape[1:], np.int32)
        run_spins(
            model,
            (sweeps, schedule.every, snapshot_every),
            keys[share],
            (states[share], traces[share], spins[share], fields[share]),
            (aligned_zeros((n,), np.int8), sums, aligned_zeros((n,), np.float64)),
            meter,
        )

    schedule.run(work, threads, progress)
    named = dict(zip(OBSERVABLES, traces.swapaxes(0, 1), strict=True))
    rounding = 0.0 if model.coarse else model.slack
    return IsingRun(schedule, states, named, spins, fields, snapshot_every, rounding)
