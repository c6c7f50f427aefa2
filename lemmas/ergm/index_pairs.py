"""Sums over the n possible edges, and over ordered pairs of them.

The paper's bounds on a pair depend only on v, the number of vertices that its two edges cover.
"""

from collections import Counter
from itertools import combinations, product

from sympy import symbols

from proofcheck import Comparison, Lemma, define, evaluate, operator, piecewise, total

from .notation import N, n

v, F = symbols("v F")
COVERED = [2, 3, 4]

P = define(
    "P",
    piecewise((n, (v, "<=", 2)), (2 * n * (N - 2), (v, "<=", 3)), n * (N - 2) * (N - 3) / 2),
    v,
)
over_edges = operator("over_edges", total(P(v) * F, v, [2]), F)
over_pairs = operator("over_pairs", total(P(v) * F, v, COVERED), F)


def by_overlap(near, far):
    """`near` for two edges that share a vertex, and `far` for two that do not."""
    return piecewise((near, (v, "<=", 3)), far)


def count_pairs():
    for size in range(2, 9):
        edges = list(combinations(range(size), 2))
        found = Counter(len({*one, *other}) for one, other in product(edges, repeat=2))
        for covered in COVERED:
            label = f"P({covered}) at N = {size}"
            yield Comparison(label, found[covered], "=", evaluate(P(covered), {N: size}))


lemma = Lemma("Index pairs", "How many pairs of edges cover 2, 3 and 4 vertices")
lemma.assumed(
    "counts",
    "Of the ordered pairs of edges on N vertices, P(v) cover exactly v vertices: n are equal, "
    "2n(N − 2) touch, and n(N − 2)(N − 3)/2 are disjoint.",
)
lemma.identity("total", over_pairs[1], n**2)
lemma.experiment("small-N", "Enumeration: all pairs are counted, for N ≤ 8.", count_pairs)
