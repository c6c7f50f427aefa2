"""Enclosures of constants defined as roots.

A root has a value only if its equation changes sign exactly once in the bracket (the rule
`isolate`). So any two points inside with opposite signs enclose it, however they were chosen.
"""

from collections.abc import Callable, Iterator

from flint import fmpq

from .errors import Empty
from .intervals import Interval
from .terms import Term, memoized, num
from .tidy import at

Enclose = Callable[[Term, int], Interval]
_Sample = tuple[fmpq, Interval]
_COARSE_BITS = 64


def inner_points(lo: fmpq, hi: fmpq) -> Iterator[fmpq]:
    """Points strictly between lo and hi: ever finer, and ever closer to the ends."""
    for level in range(1, 65):
        inner = range(1, 2**level, 2) if level <= 6 else (1, 2**level - 1)
        yield from (lo + (hi - lo) * fmpq(k, 2**level) for k in inner)


@memoized
def root_range(root: Term, bits: int, enclose: Enclose) -> Interval:
    body, x, *ends = root.args
    lo, hi = (enclose(end, bits) for end in ends)
    whole = Interval(lo.lo, hi.hi, True, True).meet(lo.hull(hi))

    def sample(t: fmpq) -> _Sample:
        try:
            return t, enclose(at(body, {x.name: num(t)}), bits + 16)
        except Empty:
            return t, whole.hull(whole.negated())

    if root.free or not (lo.bounded and hi.bounded and lo.hi < hi.lo):
        return whole
    if bits > _COARSE_BITS:
        coarse = root_range(root, _COARSE_BITS, enclose)
        starts = iter((coarse.lo, coarse.hi) if lo.hi < coarse.lo and coarse.hi < hi.lo else ())
    else:
        starts = inner_points(lo.hi, hi.lo)
    by_sign: dict[int, _Sample] = {}
    for t, value in map(sample, starts):
        by_sign[value.sign] = t, value
        if 1 in by_sign and -1 in by_sign:
            left, right = sorted((by_sign[1], by_sign[-1]), key=lambda s: s[0])
            return _narrowed(sample, left, right, bits)
    return whole


def _narrowed(
    sample: Callable[[fmpq], _Sample], left: _Sample, right: _Sample, bits: int
) -> Interval:
    """Try a small cell around the secant's zero, and a much smaller one after each success."""
    cells = 4
    for _ in range(4 * bits):
        (a, f_a), (b, f_b) = left, right
        finest = int(((b - a) / max(abs(a), abs(b), fmpq(1, 2**bits)) * 2**bits).floor())
        if finest < 4:
            break
        cells = min(cells, 1 << (finest.bit_length() - 1))
        share = f_a.lo / (f_a.lo - f_b.lo) if f_a.bounded and f_b.bounded else fmpq(1, 2)
        cell = (share * cells + fmpq(1, 2)).floor()
        for k in (cell - 1, cell + 1, *([cell] if cells == 4 else [])):
            if left[0] < (t := a + (b - a) * fmpq(k, cells)) < right[0]:
                probe = sample(t)
                left = probe if probe[1].sign == f_a.sign else left
                right = probe if probe[1].sign == f_b.sign else right
        if right[0] - left[0] <= 2 * (b - a) / cells:
            cells *= cells
        elif cells == 4 and right[0] - left[0] == b - a:
            break
        else:
            cells = max(4, 1 << (cells.bit_length() // 2))
    return Interval(left[0], right[0], True, True)
