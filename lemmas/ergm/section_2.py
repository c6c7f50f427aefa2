"""Theorem 2.1 and the facts about homomorphism densities that Section 2 cites."""

from collections import Counter
from itertools import combinations, product

from sympy import Abs, exp, log, symbols

from proofcheck import Comparison, Lemma, between, define, total, use

from .error_terms import C0
from .notation import DENSITY, SMALL_EPSILON, I, N, epsilon, x

x1, x2, q1, q2, q3 = symbols("x_1 x_2 q_1 q_2 q_3")

theorem = Lemma("Theorem 2.1", "The mean-field bounds of Chatterjee and Dembo")
theorem.assumed(
    "bounds",
    "F exceeds sup(f − I) by at most the complexity term (2.4) and the smoothness term (2.5), and "
    "falls short of it by at most half the sum of the diagonal second-order norms (2.6). Cited.",
)
entropy_bound = theorem.inequality("entropy", -I(x), "<=", log(2), given=DENSITY)

# The lower bound (2.6) for f = 0 on two coordinates, where F = log 4.
SQUARE = [between(0, x1, 1), between(0, x2, 1)]
theorem.erratum(
    "(1.11) sums over i inside I(xᵢ), and so counts each coordinate n times. Read that way, (2.6) "
    "fails for f = 0 and n = 2. Drop the inner sum.",
    printed=theorem.inequality(
        "eq-1.11/as-printed", log(4), ">=", -2 * (I(x1) + I(x2)), given=SQUARE
    ),
    repaired=theorem.inequality(
        "eq-1.11/repaired",
        log(4),
        ">=",
        -(I(x1) + I(x2)),
        given=SQUARE,
        hints=[use(entropy_bound, {x: x1}), use(entropy_bound, {x: x2})],
    ),
    matters=False,
)

SMALL_GRAPHS = {
    "edge": [(0, 1)],
    "2-star": [(0, 1), (0, 2)],
    "triangle": [(0, 1), (0, 2), (1, 2)],
    "two edges": [(0, 1), (2, 3)],
    "4-cycle": [(0, 1), (1, 2), (2, 3), (0, 3)],
    "4-clique": list(combinations(range(4), 2)),
}


def monomials(H, size):
    """The terms of T in (2.7): a coefficient, and the power of each edge variable."""
    k = 1 + max(map(max, H))
    for q in product(range(size), repeat=k):
        if all(q[i] != q[j] for i, j in H):
            yield size ** (2 - k), Counter(frozenset((q[i], q[j])) for i, j in H)


def norms_of_T():
    """No coefficient is negative, so each norm is a value at x = 1. All edges are alike."""
    edge, touching, disjoint = frozenset((0, 1)), frozenset((1, 2)), frozenset((2, 3))
    for (name, H), size in product(SMALL_GRAPHS.items(), range(4, 8)):
        terms, m = list(monomials(H, size)), len(H)

        def second(other, terms=terms):
            return sum(w * k[edge] * (k[other] - (other == edge)) for w, k in terms)

        for norm, value, bound in [
            ("T", sum(w for w, _ in terms), size**2),
            ("first derivative", sum(w * k[edge] for w, k in terms), 2 * m),
            ("near second derivative", max(second(edge), second(touching)), 4 * m * (m - 1) / size),
            ("far second derivative", second(disjoint), 4 * m * (m - 1) / size**2),
        ]:
            yield Comparison(f"{norm}: {name}, N = {size}", value, "<=", bound, 1e-12)


densities = Lemma("Equations 2.7 to 2.12", "Homomorphism densities", id="eq-2.7")
densities.assumed("norms", "The norms of T and its derivatives obey (2.8) and (2.11). Cited.")
densities.experiment(
    "norms/small-N",
    "Enumeration of (2.8) and (2.11), for 4 ≤ N ≤ 7 and six small graphs H.",
    norms_of_T,
)
densities.assumed("nets", "For ε ≤ 1, the gradient of T has a net of the size (2.12). Cited.")

net_size = exp(C0 * N / epsilon**4 * log(C0 / epsilon**4))
ANY_NET = [(N, ">=", 2), (C0, ">=", 1)]
densities.erratum(
    "(2.12) is stated for every ε > 0, but for large ε it leaves the net less than one point. It "
    "needs ε ≤ 1, which is all that the paper uses.",
    printed=densities.inequality(
        "eq-2.12/as-printed", net_size, ">=", 1, given=[*ANY_NET, (epsilon, ">", 0)]
    ),
    repaired=densities.inequality(
        "eq-2.12/repaired", net_size, ">=", 1, given=[*ANY_NET, *SMALL_EPSILON]
    ),
    matters=False,
)

# (2.7) for the 2-star on two vertices, whose one edge has the weight x.
t_star = define("t_star", total(x * Abs(q1 - q2) * x * Abs(q1 - q3), (q1, q2, q3), [1, 2]) / 8, x)
# On N vertices, N(N − 1) maps fold the star onto one edge, and give x² where the mean is x.
folded = N * (N - 1) * (x - x**2) / N**3
densities.erratum(
    "t(H, x) is not the mean of t(H, G) over the random graph G, because a map may use one edge "
    "twice: take the 2-star and N = 2. The two differ by O(1/N), shown here for the 2-star and "
    "constant x. The paper never uses the remark.",
    printed=densities.identity(
        "mean/as-printed", t_star(x), x * t_star(1) + (1 - x) * t_star(0), given=DENSITY
    ),
    repaired=densities.big_o("mean/repaired", folded, 1 / N, given=[(N, ">=", 2), DENSITY]),
    matters=False,
)
