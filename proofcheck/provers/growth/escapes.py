"""Paths along which an O(...) fails, or a claim about large variables does.

Each variable in turn stays put, or runs to an end of its range or to a singular value at some
speed. Paths are tried simplest first, in numbers, and the promising ones go to the kernel.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, islice, pairwise

from flint import arb, ctx, fmpq

from proofcheck.kernel.arithmetic import add, div, mul, neg, power, sqrt, sub
from proofcheck.kernel.certificate import TIME, Certificate, Verdict
from proofcheck.kernel.errors import Rejected, TooLarge
from proofcheck.kernel.functions import apply, exp, log
from proofcheck.kernel.goals import integrality
from proofcheck.kernel.paths import limit
from proofcheck.kernel.region import region
from proofcheck.kernel.statement import Part, Statement
from proofcheck.kernel.terms import HALF, MINUS_ONE, ONE, TWO, ZERO, Term, num, subterms
from proofcheck.kernel.tidy import at, tidy

from ..core import probes
from ..core.chart import Bound, Coordinate, chart, solved
from ..core.numbers import readable, simplest
from ..core.search import Search
from ..refutations import completed
from .domain import Ray
from .monomials import logarithm
from .weights import TINY

Path = dict[str, Term]
Options = Callable[[Coordinate, Path], list[Term]]
_WHOLE = region((integrality(TIME),))
_GUIDES, _NEAR_A_GUIDE = 4, 40
_BITS = 2048
_TIMES = (10**9 + 7, 10**30 + 57, 10**90 + 289)
_AEONS = (arb(2) ** 10**7, arb(2) ** 10**9)  # by then a tiny power has overtaken a logarithm
_HIGHEST_LOGARITHM = 24
_STOPS = (100, 10**4)
_SPEEDS = (power(TIME, TWO), exp(TIME), sqrt(TIME), log(TIME), power(TIME, num(8)))
_MULTIPLES = (ONE, num(10), num(fmpq(1, 10)), TWO, HALF, num(1000), num(fmpq(1, 1000)))


def plain_escapes(search: Search, statement: Statement, count: int) -> Iterator[Certificate | None]:
    """The next few of the simplest paths: each call goes on from where the last one stopped."""
    small, others = (_paths(statement, partial(menu, statement)) for menu in (_small, _menu))
    paths = search.memory.setdefault(("paths", statement), chain(islice(small, 4), others))
    for path in islice(paths, search.budget(count)):
        yield from _refutations(search, statement, path)


def guided_escapes(
    search: Search, statement: Statement, rays: Sequence[Ray]
) -> Iterator[Certificate | None]:
    """Paths near the latest directions in which no bound was found."""
    seen = search.memory.setdefault(("rays", statement), [])
    moving = (g for g in map(_guide, reversed(rays)) if any(value.free for value in g.values()))
    for guide in islice((g for g in moving if g not in seen), _GUIDES):
        seen.append(guide)
        for path in islice(_paths(statement, partial(_near, statement, guide)), _NEAR_A_GUIDE):
            yield from _refutations(search, statement, path)


def _refutations(search: Search, statement: Statement, path: Path) -> Iterator[Certificate | None]:
    search.tick()
    try:
        with ctx.workprec(_BITS):
            points, late = (
                [{x: _value(value, time) for x, value in path.items()} for time in times]
                for times in (_TIMES, _AEONS)
            )
            values = (
                (probes.value(term, points[1], _BITS), kind) for term, kind in statement.facts
            )
            if any(probes.violates(*pair) for pair in values):
                return
            failing = [
                k
                for k, part in enumerate(statement.parts)
                if _looks_false(part, points) or _looks_false(part, late)
            ]
        for k in failing:
            yield completed(search, Certificate(statement, Verdict.REFUTED, path, choices=(k,)))
    except (Rejected, TooLarge):
        return


def _value(term: Term, time: int | arb) -> arb:
    return probes.value(term, {TIME.name: arb(time)}, _BITS)


def _looks_false(part: Part, points: list[probes.Point]) -> bool:
    if part.extra:
        return False
    if part.relation.op != "O":
        return probes.violates(probes.value(part.fact.term, points[-1], _BITS), part.fact.kind)
    lhs, rhs = map(tidy, part.relation.args)
    ratios = [probes.value(rhs, p, _BITS) / abs(probes.value(lhs, p, _BITS)) for p in points]
    return ratios[-1] <= 0 or all(later < earlier * 0.99 for earlier, later in pairwise(ratios))


def _paths(statement: Statement, options: Options) -> Iterator[Path]:
    """Paths in order of cost, where the k-th option for a variable costs k."""
    coordinates = chart(statement.facts, frozenset(statement.variables))
    menus: dict[tuple[Term, ...], list[Term]] = {}

    def extended(path: Path, cost: int) -> Iterator[Path]:
        if len(path) == len(coordinates):
            yield from [] if cost else [path]
            return
        c = coordinates[len(path)]
        if (key := tuple(path.values())) not in menus:
            values = [at(value, path) for value in c.values] or options(c, path)
            menus[key] = _admissible(statement, c, values)
        for k, value in enumerate(menus[key][: cost + 1]):
            yield from extended({**path, c.name: value}, cost - k)

    for cost in range(24 * len(coordinates)):
        yield from extended({}, cost)


def _admissible(statement: Statement, coordinate: Coordinate, values: list[Term]) -> list[Term]:
    if coordinate.is_integer:
        values = [v if _WHOLE.is_integer(v) else apply("floor", v) for v in values]
    if coordinate.name in statement.fixed:  # it may not move, but may stop near an end
        values = [at(value, {TIME.name: num(time)}) for time in _STOPS for value in values]
    if coordinate.name in statement.large:
        values = [value for value in values if limit(value) == 1]
    return list(dict.fromkeys(values))


def _ends(coordinate: Coordinate, path: Path) -> tuple[Term | None, Term | None]:
    def tightest(bounds: Sequence[Bound], side: int) -> Term | None:
        ends = [at(bound.term, path) for bound in bounds]
        return max(ends, key=lambda end: (side * _value(end, _TIMES[0])).mid(), default=None)

    return tightest(coordinate.lows, 1), tightest(coordinate.highs, -1)


def _menu(statement: Statement, coordinate: Coordinate, path: Path) -> list[Term]:
    lo, hi = _ends(coordinate, path)
    width = sub(hi, lo) if lo and hi else ONE
    closed = [at(b.term, path) for b in (*coordinate.lows, *coordinate.highs) if not b.is_open]
    if lo and hi:
        inside = [add(lo, mul(width, num(fmpq(k, 8)))) for k in (4, 7, 1)]
    elif lo or hi:
        inside = [add(lo, num(k)) if lo else sub(hi or ZERO, num(k)) for k in (1, 10, 1000)]
    else:
        inside = [ONE, MINUS_ONE, ZERO]

    def running(speed: Term) -> Iterator[Term]:
        step = div(width, speed)
        yield sub(hi, step) if hi else mul(lo, speed) if lo and limit(lo) == 1 else speed
        yield add(lo or ZERO, step)
        yield from [] if lo else [sub(hi or ZERO, speed)]

    menu, reached = [inside[0], *running(TIME)], [end for end in (hi, lo) if end in closed]
    # Between ends that move, a path along an end is the easiest to read.
    menu = [*reached, *menu] if width.free else [*menu, *reached[::-1]]
    for landmark in _landmarks(statement, coordinate.name, path):
        menu += [landmark, add(landmark, div(ONE, TIME)), sub(landmark, div(ONE, TIME))]
    if lo and hi and width.free:
        menu += [ONE, TIME, div(ONE, TIME), sqrt(mul(lo, hi))]
    return [*menu, *inside[1:], *(value for speed in _SPEEDS for value in running(speed))]


def _small(statement: Statement, coordinate: Coordinate, path: Path) -> list[Term]:
    """Where a wrong coefficient shows: the remainder tends to 0, and all else is off centre."""
    lo, hi = _ends(coordinate, path)
    if not (lo and hi):
        return _menu(statement, coordinate, path)[:1]
    generic = [add(lo, mul(sub(hi, lo), num(share))) for share in (fmpq(3, 4), fmpq(1, 3))]
    remainders = [part.relation.args[1] for part in statement.parts if part.relation.op == "O"]
    is_small = any(coordinate.name in remainder.free for remainder in remainders)
    return [div(ONE, TIME), *generic] if is_small else generic


def _landmarks(statement: Statement, x: str, path: Path) -> Iterator[Term]:
    """Values of x at which a factor of a right side, or of a denominator, may vanish."""
    for part in statement.parts:
        lhs, rhs = map(tidy, part.relation.args)
        below = [
            t.args[0]
            for t in subterms(lhs)
            if t.op == "pow" and t.args[1].op == "num" and t.args[1].value < 0
        ]
        for term in subterms(rhs, *below):
            zero = sub(term.args[0], ONE) if term.op == "log" else term
            if zero.op == "add" and (value := solved(zero, x)) and value.free <= set(path):
                yield at(value, path)


def _guide(ray: Ray) -> Path:
    """The ray as powers of the time and of its logarithm, which is tiny beside any power."""
    rates = {
        atom: rate for atom, rate in ray.rates.items() if atom.op == "var" or neg(atom).op == "var"
    }
    top = max(map(abs, rates.values()), default=0) or fmpq(1)
    slow = max((abs(r) for atom, r in ray.rates.items() if logarithm(atom)), default=0)
    guide = {x: num(_short(value.value)) for x, value in ray.point.items()}
    for atom, rate in rates.items():
        k = _rounded(rate / top)
        j = _rounded((rate - k * top) / slow) if 0 < slow < top * TINY * 1000 else fmpq(0)
        j = j if abs(j) <= _HIGHEST_LOGARITHM else fmpq(0)  # or else it is what rounding left over
        size = mul(power(TIME, num(k)), power(log(TIME), num(j)))
        guide.setdefault(min(atom.free), size if atom.op == "var" else neg(size))
    return guide


def _short(number: fmpq) -> fmpq:
    return readable(number - abs(number) / 200, number + abs(number) / 200)


def _rounded(number: fmpq) -> fmpq:
    return simplest(number - fmpq(1, 4000), number + fmpq(1, 4000))


def _near(statement: Statement, guide: Path, coordinate: Coordinate, path: Path) -> list[Term]:
    """Multiples of the guide's value that lie in the range, and then its ends."""
    lo, hi = _ends(coordinate, path)
    wanted = guide.get(coordinate.name, ONE)

    def fits(value: Term) -> bool:
        gaps = [*([sub(value, lo)] if lo else []), *([sub(hi, value)] if hi else [])]
        return not any(_value(gap, _TIMES[1]) < 0 for gap in gaps)

    inside = [value for k in _MULTIPLES if fits(value := mul(k, wanted))]
    ends = [end for end in (lo, hi) if end]
    return [*inside[:2], *ends, *inside[2:], *_menu(statement, coordinate, path)[:1]]
