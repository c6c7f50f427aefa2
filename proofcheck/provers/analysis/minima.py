"""Finding the exact point at which a term touches zero."""

from __future__ import annotations

from collections.abc import Sequence

from flint import arb_mat, ctx

from proofcheck.kernel.derivative import derivative
from proofcheck.kernel.terms import Term

from ..core import probes
from ..core.numbers import closed_forms

_NEWTON_STEPS = 9
_ACCURACY = 1e-30


def double_zero(term: Term, start: probes.Point, moving: Sequence[str]) -> dict[str, Term] | None:
    """A nearby critical point in closed form, if the term appears to vanish there."""
    point = _critical_point(term, start, moving)
    if point is None or not abs(probes.value(term, point)) < _ACCURACY:
        return None
    forms = {x: next(closed_forms(point[x], _ACCURACY), None) for x in sorted(term.free)}
    found = {x: form for x, form in forms.items() if form}
    return found if len(found) == len(forms) else None


def _critical_point(term: Term, start: probes.Point, moving: Sequence[str]) -> probes.Point | None:
    """Newton's method, which converges in time only where the Hessian is regular."""
    gradient = [derivative(term, x) for x in moving]
    hessian = [[derivative(slope, x) for x in moving] for slope in gradient]
    point = dict(start)
    with ctx.workprec(probes.BITS):
        for _ in range(_NEWTON_STEPS):
            matrix = arb_mat([[probes.value(entry, point) for entry in row] for row in hessian])
            slopes = arb_mat([[probes.value(slope, point)] for slope in gradient])
            steps = matrix.solve(slopes, nonstop=True).entries()
            if not all(step.is_finite() for step in steps):
                return None
            point |= {x: (point[x] - step).mid() for x, step in zip(moving, steps, strict=True)}
            if all(abs(step) < _ACCURACY for step in steps):
                return point
    return None
