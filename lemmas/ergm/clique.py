"""One graph that beats the limit of Theorem 4.2: a clique, with the other vertices isolated.

The edge density is held within t = 1/100 of e = 1/2, and ζ₁ = 0.
"""

from itertools import permutations

from sympy import Abs, Rational, ceiling, symbols

from proofcheck import Comparison, Lemma, define, evaluate, exact, integer

from . import theorem_4_1
from .notation import HALF, KAPPA, SIZES, B, I, N, decay, kappa, x

zeta, edges = symbols("zeta m_H")
WIDTH = Rational(1, 100)
FROM_106 = (N, ">=", 106)


def in_window(density):
    return (Abs(density - HALF), "<=", WIDTH)


# What (4.24) maximises, for a graph H₂ with so many edges; and the error that it claims.
phi = define("phi", zeta * x**edges - I(x) / 2, zeta, edges, x)
claimed_error = define("claimed", theorem_4_1.main_term + B**2 * N ** (-1 / kappa), B)

k = define("k", ceiling(7 * N / 10) + 1)
edge_density = define("t_edge", k * (k - 1) / N**2)
triangle_density = define("t_triangle", k * (k - 1) * (k - 2) / N**3)
star_density = define("t_2star", k * (k - 1) ** 2 / N**3)


def count_maps():
    for size in range(10, 17):
        joined = set(permutations(range(round(evaluate(k, {N: size}))), 2))
        stars = [(u, v, w) for u, v in joined for w in range(size) if (u, w) in joined]
        for name, found, density in [
            ("edges", len(joined) / size**2, edge_density),
            ("2-stars", len(stars) / size**3, star_density),
            ("triangles", sum((v, w) in joined for _, v, w in stars) / size**3, triangle_density),
        ]:
            predicted = evaluate(density, {N: size})
            yield Comparison(f"{name} at N = {size}", found, "=", predicted, 1e-12)


lemma = Lemma("The clique", "The graph that refutes Theorem 4.2", id="clique")
one_term = lemma.assumed(
    "one-term",
    "A sum of positive terms is at least one of them. So the constant ψ of (1.4) is at least "
    "ζ₂ t(H₂, G), for any one graph G that fits the constraint.",
)
fits = lemma.inequality("fits", *in_window(edge_density), given=FROM_106)
lemma.experiment(
    "densities",
    "Enumeration: for 10 ≤ N ≤ 16, counting the maps into the clique gives these three densities.",
    count_maps,
)
vanishes = lemma.big_o(
    "error-vanishes",
    claimed_error(B),
    N**decay + N ** (-1 / kappa),
    given=[*SIZES, KAPPA],
    fixed=[B, kappa],
    note="The error that (4.24) claims tends to 0.",
)


def as_printed(theorem, name, weight, edge_count, density, gap):
    """The upper bound of (4.24) at ζ₂ = weight, with the clique's term in the place of ψ."""
    limit = define(f"S_{name}", phi(weight, edge_count, HALF + WIDTH))
    supremum = theorem.inequality(
        "supremum", phi(weight, edge_count, x), "<=", limit, given=in_window(x)
    )
    theorem.constant(f"claimed-limit-{name}", limit)
    excess = weight * density - limit
    beats = theorem.inequality("gap", excess, ">", exact(gap), given=FROM_106)
    return theorem.big_o(
        "as-printed",
        excess,
        claimed_error(1 + weight),
        given=[FROM_106, integer(N), KAPPA],
        fixed=kappa,
        uses=[one_term, fits, supremum, beats, vanishes],
        note="The left side is positive, and ψ exceeds the claimed limit by at least as much. So "
        "(4.24) would imply this.",
    )
