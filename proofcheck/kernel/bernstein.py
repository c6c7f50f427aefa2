"""The rule `bernstein`: a polynomial is a weighted mean of its Bernstein coefficients.

On a box the Bernstein basis functions are not negative and sum to 1, so no value lies below the
least coefficient. Three things widen the rule, and each only enlarges the set that it covers:

- Whatever is not a sum, product or whole power counts as one more variable, over its enclosure.
- A half-line is the image of an interval, and the polynomial is multiplied by a positive factor.
- If the polynomial is at most quadratic in some `vector` variables, these range over all reals.
  The coefficients are then symmetric matrices, and a mean of semidefinite matrices is one too.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache, reduce
from itertools import chain, product
from math import comb, lcm, prod
from typing import NamedTuple

from flint import ctx, fmpq, fmpq_mat, fmpq_mpoly, fmpq_mpoly_ctx, fmpq_poly, fmpz, fmpz_mat

from . import fractions
from .errors import Empty, Rejected
from .goals import Goal
from .intervals import INF, MINUS_INF, Interval
from .region import region
from .terms import Term, var

MAX_COEFFICIENTS = 1_000_000
MAX_DEGREE = 1000
_ATOM_BITS = 32
LEAF = -1


def _is_arithmetic(term: Term) -> bool:
    if term.op == "pow":
        k = term.args[1]
        return k.op == "num" and k.value.q == 1 and 0 < k.value <= MAX_DEGREE
    return term.op in ("add", "mul", "num")


@lru_cache(maxsize=64)
def as_polynomial(term: Term) -> tuple[fmpq_mpoly, tuple[Term, ...]]:
    """The term as a polynomial, and the subterms that its variables stand for."""
    seen, stack = {term}, [term]
    while stack:
        if _is_arithmetic(top := stack.pop()):
            stack += (new := [arg for arg in top.args if arg not in seen])
            seen.update(new)
    atoms = sorted((t for t in seen if not _is_arithmetic(t)), key=lambda t: (t.name, t.rank))
    context = fmpq_mpoly_ctx.get(("x", len(atoms)), "lex")
    done = dict(zip(atoms, context.gens(), strict=True))

    def convert(term: Term) -> fmpq_mpoly:
        if term.op == "num":
            return context.constant(term.value)
        if term not in done:
            if term.op == "add":
                done[term] = reduce(fmpq_mpoly.__add__, map(convert, term.args))
            else:
                parts = term.args if term.op == "mul" else term.args[:1] * int(term.args[1].value)
                done[term] = reduce(fractions.product, map(convert, parts))
        return done[term]

    return convert(term), tuple(atoms)


class Patch(NamedTuple):
    """Coefficients in row-major order, each scaled by the same positive number."""

    coefficients: list[fmpz]
    shape: tuple[int, ...]  # one axis a variable, then the entries of a matrix
    open_ends: tuple[tuple[bool, bool], ...]

    def along(self, axis: int, matrix: fmpz_mat) -> list[fmpz]:
        """The matrix applied to every line of coefficients along an axis."""
        before, size = prod(self.shape[:axis]), self.shape[axis]
        rows = _transposed(self.coefficients, before)
        moved = (matrix * fmpz_mat(size, len(rows) // size, rows)).entries()
        return _transposed(moved, len(moved) // before)

    def halves(self, axis: int) -> Iterator[Patch]:
        """Two patches that cover this one. The cut belongs to both, so it is a closed end."""
        for side, matrix in enumerate(_de_casteljau(self.shape[axis] - 1)):
            lo_open, hi_open = self.open_ends[axis]
            ends = list(self.open_ends)
            ends[axis] = (lo_open and side == 0, hi_open and side == 1)
            yield Patch(self.along(axis, matrix), self.shape, tuple(ends))

    def failures(self) -> Iterator[int]:
        """The positions of the coefficients that are not positive semidefinite."""
        entries, flat = self.shape[-1], self.coefficients
        if entries == 1:
            return (i for i, c in enumerate(flat) if c < 0) if min(flat) < 0 else iter(())
        starts = range(0, len(flat), entries)
        return (i for i in starts if not is_semidefinite(flat[i : i + entries]))

    def holds(self, strict: bool) -> bool:
        """A form is zero at the zero vector, so only a scalar is ever shown to be positive."""
        if next(self.failures(), None) is not None:
            return False
        return not strict or (self.shape[-1] == 1 and self._is_nowhere_zero())

    def _is_nowhere_zero(self) -> bool:
        """For coefficients >= 0: at each point, some positive one has a positive weight.

        The weight of an end is positive everywhere but at the other end. So on each axis every
        point gives weight to a closed end, or to all indices if both ends are open.
        """
        choices = []
        for axis, ends in enumerate(self.open_ends):
            stride, last = prod(self.shape[axis + 1 :]), self.shape[axis] - 1
            closed = [
                [k * stride] for k, is_open in zip((0, last), ends, strict=True) if not is_open
            ]
            choices.append(closed or [[k * stride for k in range(last + 1)]])
        return all(
            any(self.coefficients[sum(offsets)] > 0 for offsets in product(*face))
            for face in product(*choices)
        )


def _transposed(flat: list[fmpz], rows: int) -> list[fmpz]:
    width = len(flat) // rows
    if rows == 1 or width == 1:
        return flat
    if width <= rows:
        return list(chain.from_iterable(flat[j::width] for j in range(width)))
    lines = (flat[i : i + width] for i in range(0, len(flat), width))
    return list(chain.from_iterable(zip(*lines, strict=True)))


@lru_cache(maxsize=64)
def _de_casteljau(n: int) -> tuple[fmpz_mat, fmpz_mat]:
    """The coefficients on the left and the right half, both times 2^n."""
    left = [[comb(i, j) << (n - i) for j in range(n + 1)] for i in range(n + 1)]
    return fmpz_mat(left), fmpz_mat([row[::-1] for row in left[::-1]])


def _to_bernstein(n: int, interval: Interval) -> fmpz_mat:
    """Column k holds x^k for x = (a + b*y)/(c + d*y), y >= 0, times (c + d*y)^n.

    That factor is positive where x is finite. With y = u/(1 - u), the coefficient of y^j over
    C(n, j) is the j-th Bernstein coefficient in u. One common denominator is dropped.
    """
    if interval.lo is MINUS_INF and interval.hi is INF:
        raise Rejected("a variable has no bound on either side")
    a, c = (fmpq(-1), 0) if interval.lo is MINUS_INF else (interval.lo, 1)
    b, d = (fmpq(1), 0) if interval.hi is INF else (interval.hi, 1)
    columns = [fmpq_poly([a, b]) ** k * fmpq_poly([c, d]) ** (n - k) for k in range(n + 1)]
    return fmpq_mat([[p[j] / comb(n, j) for p in columns] for j in range(n + 1)]).numer_denom()[0]


def is_semidefinite(upper: Sequence[fmpz]) -> bool:
    """For a symmetric matrix given by its upper triangle, by fraction-free elimination.

    With a positive pivot, the matrix is semidefinite exactly if the Schur complement is. With a
    zero pivot, its row must vanish. The division is exact, by Sylvester's identity.
    """
    size, previous = int((2 * len(upper)) ** 0.5), fmpz(1)
    while size:
        pivot, row, rest = upper[0], upper[1:size], iter(upper[size:])
        if pivot < 0 or (not pivot and any(row)):
            return False
        if pivot:
            upper = [
                (pivot * next(rest) - a * b) // previous for i, a in enumerate(row) for b in row[i:]
            ]
            previous = pivot
        else:
            upper = upper[size:]
        size -= 1
    return True


class _Axis(NamedTuple):
    atom: int
    step: int
    degree: int
    interval: Interval


def _axes(
    exponents: list[list[int]], ranges: dict[int, Interval], free: list[int]
) -> Iterator[_Axis]:
    """The box, less what symmetries of the polynomial make redundant.

    An even polynomial is one in x^2. If it is unchanged when x changes sign together with some
    variables whose whole symmetric ranges are kept, each point has a mirror image with x >= 0.
    That is so when x's parities over the monomials are a sum of theirs, modulo 2.
    """
    kept: list[int] = []  # a basis of those sums, as bit masks

    def is_mirrored(atom: int) -> bool:
        parities = sum(e[atom] % 2 << n for n, e in enumerate(exponents))
        for mask in kept:
            parities = min(parities, parities ^ mask)
        kept.append(parities)
        return not parities

    for atom in free:
        is_mirrored(atom)
    for atom, interval in ranges.items():
        degree, size = max(e[atom] for e in exponents), interval.magnitude()
        if not any(e[atom] % 2 for e in exponents):
            yield _Axis(atom, 2, degree // 2, size.times(size))
        else:
            mirrored = interval == interval.negated() and is_mirrored(atom)
            yield _Axis(atom, 1, degree, size if mirrored else interval)


def _range(atom: Term, goal: Goal) -> Interval:
    """The ends for a function are rounded outward, because long ones slow every later step."""
    values = region(goal.given).enclose(atom)
    with ctx.workprec(_ATOM_BITS):
        return values.shortened(2 * _ATOM_BITS) if atom.free and atom.op != "var" else values


@lru_cache(maxsize=8)  # the judge meets the patches that the search has just seen
def first_patch(goal: Goal, vector: tuple[str, ...]) -> Patch:
    """The coefficients on a box that holds every point of the goal's domain."""
    polynomial, atoms = as_polynomial(goal.fact.term)
    terms = [([int(k) for k in exponents], c) for exponents, c in polynomial.terms()]
    free = [atoms.index(var(name)) for name in dict.fromkeys(vector)]
    # The last row is for the terms of lower degree. A 1 x 1 matrix always means a scalar.
    is_form = len(free) > 1 and all(sum(e[k] for k in free) == 2 for e, _ in terms)
    size = len(free) + (not is_form)
    entry = {pair: n for n, pair in enumerate((i, j) for i in range(size) for j in range(i, size))}
    ranges = {
        k: _range(atom, goal)
        for k, atom in enumerate(atoms)
        if k not in free and any(e[k] for e, _ in terms)
    }
    axes = list(_axes([e for e, _ in terms], ranges, free))
    shape = (*(axis.degree + 1 for axis in axes), len(entry))
    if prod(shape) > MAX_COEFFICIENTS or any(axis.degree > MAX_DEGREE for axis in axes):
        raise Rejected("the polynomial has too many Bernstein coefficients")
    strides = [prod(shape[k + 1 :]) for k in range(len(axes))]
    scale = 2 * lcm(*(int(c.q) for _, c in terms))
    flat = [fmpz(0)] * prod(shape)
    for exponents, c in terms:
        pair = [n for n, axis in enumerate(free) for _ in range(exponents[axis])]
        if len(pair) > 2:
            raise Rejected("the polynomial is not quadratic in the vector")
        i, j = (*pair, size - 1, size - 1)[:2]
        place = sum(exponents[a.atom] // a.step * n for a, n in zip(axes, strides, strict=True))
        # Off the diagonal, the entries ij and ji share the coefficient. `scale` is even for that.
        flat[place + entry[i, j]] = (c * scale / (1 if i == j else 2)).p
    patch = Patch(flat, shape, tuple(axis.interval[2:] for axis in axes))
    changes = [(n, _to_bernstein(axis.degree, axis.interval)) for n, axis in enumerate(axes)]
    # The changes of basis commute. Those with long entries go last, which is faster.
    for n, matrix in sorted(changes, key=lambda change: max(map(abs, change[1].entries()))):
        patch = patch._replace(coefficients=patch.along(n, matrix))
    return patch


def bernstein(goal: Goal, vector: tuple[str, ...], tree: tuple[int, ...]) -> list[Goal]:
    """The tree halves the box along the given axes; no leaf has a negative coefficient.

    Each entry of the tree takes one open box, and either replaces it by its halves or closes it.
    So when none is left, the closed boxes cover the first.
    """
    if goal.fact.kind not in (">=", ">"):
        raise Rejected("only inequalities are proved by Bernstein coefficients")
    try:
        pending = [first_patch(goal, vector)]
    except Empty:  # no point meets the hypotheses
        return []
    for axis in tree:
        patch = pending.pop()
        if axis in range(len(patch.open_ends)):
            pending += reversed(list(patch.halves(axis)))
        elif not patch.holds(goal.fact.kind == ">"):
            raise Rejected("a Bernstein coefficient has the wrong sign")
    if pending:
        raise Rejected("some boxes are left open")
    return []
