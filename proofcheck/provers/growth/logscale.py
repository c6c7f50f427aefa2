"""A monomial in one unbounded variable x, bounded through its logarithm as a function of log x.

This reaches terms such as x^(1/log log x - 1/10), which turn only at astronomical x.
"""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from flint import arb, fmpq

from proofcheck.kernel.arithmetic import add, mul, neg, sub
from proofcheck.kernel.functions import exp, log
from proofcheck.kernel.goals import Fact, Goal
from proofcheck.kernel.intervals import INF
from proofcheck.kernel.normal import canonical
from proofcheck.kernel.region import region
from proofcheck.kernel.terms import ONE, fresh, num, var
from proofcheck.kernel.tidy import at

from ..analysis.substitutions import within
from ..core import probes
from ..core.numbers import exact
from .estimates import Estimate, having
from .weights import Powers

if TYPE_CHECKING:
    from .domain import Domain

_STEPS_TO_DOUBLE, _DOUBLINGS = 8, 40
_HIGHEST = 5000


def on_log_scale(domain: Domain, powers: Powers) -> Estimate | None:
    """The product of the powers, over a constant, is at most 1."""
    logarithm = add(*(mul(k, log(atom)) for atom, k in powers.items()))
    if len(logarithm.free) != 1:
        return None
    x, t = var(*logarithm.free), fresh("t", logarithm.free)
    if domain.where.enclose(x).lo <= 0 or domain.where.enclose(x).hi is not INF:
        return None
    values = domain.where.enclose(log(x)).shortened(40)
    given = tuple(within(t, values))
    profile = canonical(at(logarithm, {x.name: exp(t)}), region(given))
    steps = (2 ** (k / _STEPS_TO_DOUBLE) - 1 for k in range(_STEPS_TO_DOUBLE * _DOUBLINGS))
    heights = [probes.value(profile, {t.name: arb(values.lo) + step}) for step in steps]
    if not all(height < _HIGHEST for height in heights) or not heights[-1] < heights[-2]:
        return None
    top = max(map(exact, heights))
    room = sub(num(fmpq((top + abs(top) / 50).floor() + 2)), profile)
    general, there = Goal(given, Fact(room, ">=")), {t.name: log(x)}
    if not domain.search.solve(general):
        return None
    instance = partial(domain.search.generalizing, general=general, values=there)
    prove = having(domain.search, [(general.fact.at(there), instance)], domain.search.solve)
    return Estimate(exp(neg(at(room, there))), ONE, prove)
