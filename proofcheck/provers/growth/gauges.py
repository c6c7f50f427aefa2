"""A short product of powers of the fixed names that grows as fast as a long constant does."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from flint import arb, ctx, fmpq

from proofcheck.kernel.arithmetic import add, div, mul, power, sub
from proofcheck.kernel.goals import Fact
from proofcheck.kernel.intervals import INF, MINUS_INF
from proofcheck.kernel.terms import ONE, Term, num, var

from ..core import probes
from ..core.chart import variable_range
from ..core.numbers import exact

_BITS = 1024
_FAR = fmpq(2) ** 60
_HIGHEST_POWER = 40


def gauge(constant: Term, given: tuple[Fact, ...], inside: Mapping[str, arb]) -> Term | None:
    """A guess, from moving one name at a time away from the point `inside`."""
    powers = []
    for name in sorted(constant.free):
        for size, far, farther in _ends(name, given):
            with ctx.workprec(_BITS):
                before, after = (
                    probes.value(constant, {**inside, name: arb(x)}, _BITS) for x in (far, farther)
                )
                slope = (after / before).log() / arb(_FAR).log()
            if not slope < _HIGHEST_POWER:
                return None
            powers.append(power(size, num(max(int((exact(slope) - fmpq(1, 1000)).ceil()), 0))))
    return mul(*powers)


def _ends(name: str, given: tuple[Fact, ...]) -> Iterator[tuple[Term, fmpq, fmpq]]:
    """For each end that is not reached, a size that is infinite there, and two nearby values."""
    x, (lo, hi, lo_open, hi_open) = var(name), variable_range(given, name)
    if lo is MINUS_INF:
        return
    if hi is INF:
        yield x if lo > 0 else add(x, num(1 - lo)), lo + _FAR, lo + _FAR**2
    elif hi_open:
        yield div(ONE, sub(num(hi), x)), hi - 1 / _FAR, hi - 1 / _FAR**2
    if lo_open:
        size = div(ONE, sub(x, num(lo)))
        yield add(ONE, size) if hi is INF else size, lo + 1 / _FAR, lo + 1 / _FAR**2
