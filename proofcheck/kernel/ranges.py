"""The range of each function over an interval, from exact ends and monotonicity.

Arb's own enclosure of a wide ball can leave the function's domain or image, so only ends are
handed to it.
"""

from flint import arb, ctx, fmpq

from .arithmetic import rational_power
from .functions import PRIMITIVES, Primitive
from .intervals import INF, MINUS_INF, NON_NEGATIVE, POSITIVE, REALS, Interval, around, point


def function_range(function: Primitive, x: Interval) -> Interval:
    x = x.meet(function.domain)
    first = _value(function, x.lo, x.lo_open)
    last = first if x.lo == x.hi else _value(function, x.hi, x.hi_open)
    valley = function.valley
    if function.phase is not None:
        result = _with_peaks(first.hull(last), x, function.phase)
    elif valley and x.hi > valley.lo and x.lo < valley.hi:
        result = first.hull(last)._replace(lo=MINUS_INF, lo_open=True)
    else:
        falling = x.hi <= valley.lo if valley else function.falling
        low, high = (last, first) if falling else (first, last)
        result = Interval(low.lo, high.hi, low.lo_open, high.hi_open)
        if not valley:
            result = _beyond_exact_values(function, x, result)
    return result.meet(function.image)


def _value(function: Primitive, end: fmpq, is_open: bool) -> Interval:
    """Bounds at one end; they are strict if the end is open, as the function is never flat."""
    if end is INF or end is MINUS_INF or not function.domain.has(end):
        return REALS
    lo, hi, lo_open, hi_open = around(function.evaluate(arb(end)))
    return Interval(lo, hi, lo_open or is_open, hi_open or is_open)


def _beyond_exact_values(function: Primitive, x: Interval, result: Interval) -> Interval:
    """log(1 + 10^-99) is positive, whatever the precision."""
    for argument, value in function.exact:
        if argument.op == value.op == "num" and (side := x.plus(point(-argument.value)).sign):
            beyond = POSITIVE if (side > 0) != function.falling else POSITIVE.negated()
            result = result.meet(beyond.plus(point(value.value)))
    return result


def _with_peaks(ends: Interval, x: Interval, phase: fmpq) -> Interval:
    """cos(k*pi) is 1 for even k and -1 for odd k, and between these it is monotone."""
    turns = x.times(around(1 / arb.pi())).plus(point(-phase))
    if not turns.bounded or turns.hi - turns.lo > 2:
        return REALS
    for k in range(int(turns.lo.ceil()), int(turns.hi.floor()) + 1):
        if turns.has(k):
            ends = ends.hull(point(-1 if k % 2 else 1))
    return ends


def power_range(base: Interval, exponent: Interval) -> Interval:
    k = exponent.lo
    if k != exponent.hi:
        return _varying_power(base, exponent)
    if k <= 0:
        return power_range(base, point(-k)).reciprocal() if k else point(1)
    if k.q != 1:
        base = base.meet(NON_NEGATIVE)
    elif k.p % 2 == 0:
        base = base.magnitude()
    low, high = _end_power(base.lo, k), _end_power(base.hi, k)
    return Interval(low.lo, high.hi, base.lo_open or low.lo_open, base.hi_open or high.hi_open)


def _end_power(end: fmpq, k: fmpq) -> Interval:
    if end is INF or end is MINUS_INF:
        return REALS
    if end < 0:
        return _end_power(-end, k).negated()
    small = end in (0, 1) or k.p * end.height_bits() < 16 * ctx.prec
    if small and (exact := rational_power(end, k) if end != 1 else end) is not None:
        return point(exact)
    return around((arb(end).log() * arb(k)).exp()).meet(POSITIVE)


def _varying_power(base: Interval, exponent: Interval) -> Interval:
    if base.lo == base.hi == 0:
        result = point(0)
    else:
        logarithm = function_range(PRIMITIVES["log"], base.magnitude())
        result = function_range(PRIMITIVES["exp"], logarithm.times(exponent))
    if base.has(0):
        result = result.hull(Interval(fmpq(0), fmpq(int(exponent.has(0)))))
    return result.hull(result.negated()) if base.lo < 0 else result


def piecewise_range(name: str, a: Interval, b: Interval | None = None) -> Interval:
    if name == "abs":
        return a.magnitude()
    if name == "floor":
        lo = a.lo if a.lo is MINUS_INF else fmpq(a.lo.floor())
        return Interval(lo, a.hi, lo is MINUS_INF, a.hi_open).integers()
    assert b is not None
    if name == "max":
        return piecewise_range("min", a.negated(), b.negated()).negated()
    hi, hi_closed = min((a.hi, not a.hi_open), (b.hi, not b.hi_open))
    return a.hull(b)._replace(hi=hi, hi_open=not hi_closed)
