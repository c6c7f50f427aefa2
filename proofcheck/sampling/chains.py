"""What both samplers share: seeds, when to record, and independent chains on threads."""

import itertools
import math
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from .compiled import STOP, SWEEPS_DONE
from .estimates import Estimate, estimate
from .inputs import Floats, whole_number

Progress = Callable[[float], object]
Meter = NDArray[np.int64]

MOST_RECORDS = 1 << 21  # Of one observable, over all chains.
MOST_THREADS = 1024
CACHE_LINE = 128
SECONDS_BETWEEN_REPORTS = 0.1


def aligned_zeros(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """An array that starts on a cache line and shares none with another thread's arrays."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    buffer = np.zeros(size + 2 * CACHE_LINE, np.uint8)
    first = -buffer.ctypes.data % CACHE_LINE
    return buffer[first : first + size].view(dtype).reshape(shape)


def spacing(sweeps: int, most: int) -> int:
    """The fewest sweeps between records that give at most `most` of them."""
    return sweeps // (most + 1) + 1


def generator(seed: int, purpose: str) -> np.random.Generator:
    """Separate streams, so that one seed can serve the couplings and the chains."""
    seed = whole_number("seed", seed, 0, 2**128)
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=tuple(purpose.encode())))


@dataclass(frozen=True)
class Schedule:
    """Record r of a trace is taken after (r + 1) · `every` sweeps."""

    sweeps: int
    chains: int
    burn_in: int
    every: int

    @classmethod
    def checked(cls, sweeps: int, chains: int, burn_in: int | None) -> "Schedule":
        sweeps = whole_number("sweeps", sweeps, 1)
        chains = whole_number("chains", chains, 1)
        burn_in = sweeps // 5 if burn_in is None else burn_in
        burn_in = whole_number("burn-in", burn_in, 0, sweeps - 1)
        return cls(sweeps, chains, burn_in, spacing(sweeps, max(1, MOST_RECORDS // chains)))

    @property
    def records(self) -> int:
        return self.sweeps // self.every

    def keys(self, seed: int) -> NDArray[np.uint64]:
        return generator(seed, "chains").integers(2**64, size=self.chains, dtype=np.uint64)

    def estimates(self, traces: dict[str, Floats]) -> dict[str, Estimate]:
        first = min(self.burn_in // self.every, self.records - 1)
        return {name: estimate(trace[:, first:], self.every) for name, trace in traces.items()}

    def run(
        self, work: Callable[[slice, Meter], None], threads: int | None, progress: Progress | None
    ) -> None:
        """Call `work` on each thread's share of the chains, while this thread waits for Ctrl-C."""
        threads = (os.cpu_count() or 1) if threads is None else threads
        threads = min(whole_number("threads", threads, 1), self.chains, MOST_THREADS)
        ends = [self.chains * share // threads for share in range(threads + 1)]
        shares = itertools.starmap(slice, itertools.pairwise(ends))
        meters = [aligned_zeros((2,), np.int64) for _ in range(threads)]
        with ThreadPoolExecutor(threads) as pool:
            try:
                pending = {pool.submit(work, *job) for job in zip(shares, meters, strict=True)}
                while pending:
                    finished, pending = wait(pending, SECONDS_BETWEEN_REPORTS)
                    for future in finished:
                        future.result()
                    if progress:
                        done = sum(int(meter[SWEEPS_DONE]) for meter in meters)
                        progress(done / (self.sweeps * self.chains))
            finally:
                for meter in meters:
                    meter[STOP] = 1
