"""Floating-point exploration of a domain: simple points, samples on many scales, and descent."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import islice

import numpy as np

from proofcheck.kernel.goals import Fact, integrality
from proofcheck.kernel.terms import Term, var

from ..core.chart import Coordinate, chart
from ..core.floats import Array, Floats

# Takes one array for each variable, and gives a score for each point; lower is better.
Objective = Callable[..., Array]
_SIMPLE = (0.0, 1.0, -1.0, 2.0, 0.5, -2.0, -0.5, 3.0, 1 / 3, 0.25, 10.0, 0.1, -10.0)
_FAR = 700.0  # exp of this is still a float
_MUTANTS = 48
_STRIDE = 7919  # scatters positions over the members of a finite set


class Landscape:
    """Points are columns. Position z = -inf or inf is an end of a variable's range."""

    def __init__(self, given: tuple[Fact, ...], names: frozenset[str], seed: int = 0) -> None:
        self.coordinates = chart(given, names)
        self.names = [coordinate.name for coordinate in self.coordinates]
        self._random = np.random.default_rng(seed)
        self._limits = [self._compile(k, c) for k, c in enumerate(self.coordinates)]
        whole = {integrality(var(name)) for name in names}
        self._tests = [fact for fact in given if fact not in whole]
        self._hypotheses = Floats([fact.term for fact in self._tests], self.names)

    def _compile(self, k: int, c: Coordinate) -> Floats:
        return Floats([*(bound.term for bound in (*c.lows, *c.highs)), *c.values], self.names[:k])

    def _place(self, choose: Callable[[int, Array | None, Array | None], Array], z: Array) -> Array:
        x = np.empty_like(z)
        with np.errstate(all="ignore"):
            for k, (c, limits) in enumerate(zip(self.coordinates, self._limits, strict=True)):
                found = iter(limits(*x[:k]))
                lows, highs = list(islice(found, len(c.lows))), list(islice(found, len(c.highs)))
                if c.values:
                    pick = np.nan_to_num(z[k], posinf=1, neginf=0) * _STRIDE % len(c.values)
                    options = np.array(np.broadcast_arrays(*found, pick))
                    x[k] = options[pick.astype(int), np.arange(len(pick))]
                else:
                    x[k] = choose(
                        k, np.max(lows, 0) if lows else None, np.min(highs, 0) if highs else None
                    )
                    x[k] = np.round(x[k]) if c.is_integer else x[k]
        return x

    def points(self, z: Array) -> Array:
        def stretched(k: int, lo: Array | None, hi: Array | None) -> Array:
            size: Array = np.exp(np.minimum(z[k], _FAR))
            if lo is not None and hi is not None:
                from_low, from_high = (hi - lo) * (size / (1 + size)), (hi - lo) / (1 + size)
                return np.asarray(np.where(z[k] < 0, lo + from_low, hi - from_high))
            one_sided = lo + size if lo is not None else None if hi is None else hi - size
            return np.asarray(np.sinh(z[k]) if one_sided is None else one_sided)

        return self._place(stretched, z)

    def simple_points(self, count: int, landmarks: Sequence[float] = ()) -> Array:
        """Small numbers, ends and middles in all combinations; the simplest come first."""
        numbers = np.array([*_SIMPLE, *landmarks])
        size, dimension = len(numbers) + 3, len(self.names)
        if size**dimension <= count:
            picks = np.indices((size,) * dimension).reshape(dimension, size**dimension)
        else:
            picks = np.minimum(self._random.geometric(0.2, (dimension, count)) - 1, size - 1)
            picks[:, :size] = np.arange(size)
        picks = picks[:, np.argsort(picks.sum(0), kind="stable")]

        def picked(k: int, lo: Array | None, hi: Array | None) -> Array:
            low, high = (-np.inf if lo is None else lo), (np.inf if hi is None else hi)
            inner = high - 1 if lo is None else low + 1 if hi is None else (low + high) / 2
            plain = numbers[np.where(picks[k] < 3, picks[k], np.maximum(picks[k] - 3, 0))]
            plain = np.where((plain < low) | (plain > high), inner, plain)
            return np.select(
                [picks[k] == 3, picks[k] == 4, picks[k] == 5], [low, high, inner], plain
            )

        x = self._place(picked, picks / _STRIDE + 1e-9)
        return x[:, self.feasible(x)]

    def scattered(self, count: int) -> Array:
        """Positions on many scales, some of them on the boundary."""
        shape = len(self.names), count
        z: Array = self._random.logistic(size=shape) * self._random.choice(
            [1, 1, 1, 3, 10, 60], count
        )
        on_boundary = self._random.random(shape) < self._random.choice([0, 0, 0.3, 0.8], count)
        return np.where(on_boundary, np.sign(z) * np.inf, z)

    def feasible(self, x: Array) -> Array:
        allowed = np.asarray(np.isfinite(x).all(0))
        for fact, number, error in zip(self._tests, *self._hypotheses.with_errors(*x), strict=True):
            if fact.kind == "=":
                allowed &= abs(number) <= 1e-12 + 100 * error
            elif fact.kind == "!=":
                allowed &= number != 0
            else:
                allowed &= number > 0 if fact.kind == ">" else number >= -4 * error
        return allowed

    def scores(self, objective: Objective, z: Array) -> Array:
        x = self.points(z)
        with np.errstate(all="ignore"):
            found = objective(*x)
        return np.where(self.feasible(x) & ~np.isnan(found), found, np.inf)

    def minima(
        self, objective: Objective, samples: int, starts: int, rounds: int
    ) -> tuple[Array, Array]:
        """The ends of several descents with their scores, best first."""
        z = self.scattered(samples)
        scores = self.scores(objective, z)
        # The best of each slice of the sample, so that the starts do not all share one valley.
        slices = np.array_split(np.arange(samples), starts)
        chosen = [part[np.argmin(scores[part])] for part in slices]
        z, scores, steps = z[:, chosen], scores[chosen], np.ones(starts)
        drift = np.zeros_like(z)
        for _ in range(rounds if self.names else 0):
            trials, sizes = self._mutants(z, steps, drift)
            tried = self.scores(objective, trials.reshape(len(z), -1)).reshape(starts, _MUTANTS)
            best = np.arange(starts), tried.argmin(1)
            better = tried[best] < scores
            with np.errstate(invalid="ignore"):
                moved = np.nan_to_num(trials[:, *best] - z, posinf=0, neginf=0)
            drift = np.where(better, drift * 0.7 + moved, drift * 0.5)
            z, scores = np.where(better, trials[:, *best], z), np.minimum(tried[best], scores)
            steps = np.where(better, np.sqrt(steps * sizes[best]), steps / 4)
        if len(self.names) > 1:
            k = int(np.argmin(scores))
            z[:, k], scores[k] = self._along_ridges(objective, z[:, k], rounds)
        order = np.argsort(scores, kind="stable")
        order = order[scores[order] < np.inf]
        return self.points(z[:, order]), scores[order]

    def _along_ridges(self, objective: Objective, start: Array, rounds: int) -> tuple[Array, float]:
        """Differential evolution, whose steps line up with a kink or a side condition."""
        random = self._random
        offsets = 0.1 * random.normal(size=(len(start), _MUTANTS)) * (np.arange(_MUTANTS) > 0)
        scores = self.scores(objective, start[:, None] + offsets)
        for _ in range(2 * rounds):
            a, b = (offsets[:, random.permutation(_MUTANTS)] for _ in range(2))
            leaders = offsets[:, random.choice(np.argsort(scores)[:4], _MUTANTS)]
            trials = leaders + random.uniform(0.3, 1, _MUTANTS) * (a - b)
            tried = self.scores(objective, start[:, None] + trials)
            offsets, scores = np.where(tried < scores, trials, offsets), np.minimum(tried, scores)
        return start + offsets[:, np.argmin(scores)], float(scores.min())

    def _mutants(self, z: Array, steps: Array, drift: Array) -> tuple[Array, Array]:
        random, shape = self._random, (*z.shape, _MUTANTS)
        sizes = steps[:, None] * np.exp(random.normal(0, 1.5, shape[1:]))
        moving = random.random(shape) < random.choice([1, 1.5 / len(z)], shape[1:])
        ahead = (
            drift[..., None] * random.exponential(1, shape[1:]) * (random.random(shape[1:]) < 0.3)
        )
        trials = z[..., None] + moving * sizes * random.normal(size=shape) + ahead
        # Now and then one variable jumps onto an end of its range, or off it.
        jumping = random.random(shape) < 0.15 / len(z)
        landing = np.where(
            np.isinf(trials), random.logistic(size=shape) * 2, np.where(trials < 0, -np.inf, np.inf)
        )
        return np.where(jumping, landing, trials), sizes


def supremum(
    given: tuple[Fact, ...], top: Term, bottom: Term, effort: int
) -> tuple[float, dict[str, float]]:
    """An estimate from below of the largest top/bottom, where bottom > 0, and where it is."""
    landscape = Landscape(given, top.free.union(bottom.free, *(fact.term.free for fact in given)))
    both = Floats([top, bottom], landscape.names)

    def objective(*x: Array) -> Array:
        (a, b), (a_error, b_error) = both.with_errors(*x)
        return np.where(
            (b > 1e-200) & np.isfinite(a), (8 * a_error - a) / (b + 8 * b_error), np.nan
        )

    x, scores = landscape.minima(objective, 1500 * 3**effort, 6, 25 * (effort + 1))
    if not len(scores):
        return np.nan, {}
    return -float(scores[0]), dict(zip(landscape.names, map(float, x[:, 0]), strict=True))
