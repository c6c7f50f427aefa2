"""Theorem 2.2: the rate without a constraint, from the terms of Theorem 2.1."""

from sympy import Rational, log, sqrt

from proofcheck import Lemma, define

from . import graph_norms, section_2
from .error_terms import (
    C0,
    GRAPHS,
    a,
    b,
    c_ij,
    complexity,
    log_net,
    on_graphs,
    smoothness,
    trivial_error,
)
from .index_pairs import over_edges
from .notation import FIFTH, SIZES, SMALL_EPSILON, B, N, R, epsilon, eta

best_epsilon = define("epsilon_1", (B**3 * log(N) / N) ** FIFTH)

lemma = Lemma(
    "Theorem 2.2", "The rate without a constraint", uses=[section_2.theorem, graph_norms.lemma]
)
lemma.big_o("lower", on_graphs[over_edges[c_ij]] / (2 * N**2), B / N, given=GRAPHS, fixed=C0)
lemma.big_o(
    "smoothness", on_graphs[smoothness(a, b, c_ij)] / N**2, B**2 / sqrt(N), given=GRAPHS, fixed=C0
)
lemma.big_o(
    "complexity",
    on_graphs[complexity(b, log_net(B, epsilon))] / N**2,
    R,
    given=[*GRAPHS, *SMALL_EPSILON, (epsilon, "=", best_epsilon)],
    fixed=C0,
)
lemma.big_o(
    "large-epsilon",
    trivial_error,
    R,
    given=[*GRAPHS, (best_epsilon, ">=", 1)],
    fixed=C0,
    note="If the best ε exceeds 1 there is no net, but the claimed error exceeds the trivial one.",
)
lemma.big_o(
    "growth",
    R + B**2 / sqrt(N),
    eta ** (8 * FIFTH),
    given=[
        *SIZES,
        (eta, ">", 0),
        (eta, "<=", 1),
        (B, "<=", eta * (N / log(N)) ** Rational(1, 8)),
    ],
    note="So the error tends to 0 if B grows more slowly than the eighth root of N/log N.",
)
