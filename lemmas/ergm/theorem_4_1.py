"""Theorem 4.1: the terms of Theorem 3.1 for random graphs, from (4.9) to (4.23)."""

from sympy import Rational, log, sqrt, symbols

from proofcheck import Lemma, between, define, subs

from . import graph_norms, theorem_3_1_lower, theorem_3_1_upper
from .error_terms import (
    C0,
    GRAPHS,
    K,
    a,
    alpha,
    b,
    beta,
    c_ij,
    constrained_smoothness,
    delta_0,
    epsilon_0,
    eta_0,
    gamma_ij,
    graph_complexity,
    l,
    m,
    n_ij,
    on_graphs,
    trivial_error,
)
from .index_pairs import over_edges, over_pairs, v
from .notation import (
    FIFTH,
    HALF,
    KAPPA,
    SIZES,
    SMALL_EPSILON,
    B,
    N,
    R,
    decay,
    delta,
    epsilon,
    kappa,
    n,
    t,
)

QUARTER = Rational(1, 4)
DELTA = [(delta, ">", 0), between(n**-QUARTER, delta, 1)]
UPPER = [*GRAPHS, *DELTA]

lemma = Lemma(
    "Theorem 4.1",
    "The rate with a constraint",
    uses=[theorem_3_1_lower.lemma, theorem_3_1_upper.lemma, graph_norms.lemma],
    note="Each left side is a formula of Theorem 3.1 at the bounds (4.3) to (4.8). The constants "
    "may depend on C₀. N starts at 3, where there first are two edges.",
)


def step(name, formulas, orders, given):
    return lemma.big_o(name, [on_graphs[f] for f in formulas], orders, given=given, fixed=C0)


t_prime = define("t'", 2 * N * t / (N - 1))
lemma.identity(
    "t-prime", [t_prime * n, (1 - 1 / N) * t_prime / 2], [t * N**2, t], given=(N, ">=", 2)
)

# The lower bound.
step("eq-4.9", [over_edges[a * c_ij], over_edges[b**2]], [B**2 * N**3, B**2 * N**2], GRAPHS)
step("eq-4.10", [over_edges[alpha * gamma_ij], over_edges[beta**2]], [N**3, N**2], GRAPHS)
step("eq-4.11", [delta_0], n**-QUARTER, GRAPHS)
lemma.inequality(
    "eq-4.11/kappa", n**-QUARTER, "<=", n ** (-1 / (2 * kappa)), given=[SIZES[0], KAPPA]
)
step("eq-4.12", [(epsilon_0 * n + eta_0 * n + log(2)) / N**2], B / sqrt(N), GRAPHS)

# The upper bound.
step("eq-4.14", [K, l, m], [B, B * N**2, B / delta], UPPER)
step(
    "eq-4.15",
    [subs(n_ij, {v: 3}), subs(n_ij, {v: 4})],
    [B / (N * delta), B / (N * delta) ** 2],
    UPPER,
)
step(
    "eq-4.16",
    [over_edges[l * n_ij], over_edges[m**2]],
    [B**2 * N**3 / delta, B**2 * N**2 / delta**2],
    UPPER,
)
step("eq-4.17", [over_pairs[l * n_ij**2]], B**3 * N**3 / delta**2, UPPER)
step("eq-4.18", [over_pairs[m * (m + 4) * n_ij]], B**3 * N**2 / delta**4, UPPER)
step("eq-4.19", [over_edges[n_ij**2], over_edges[n_ij]], [B**2 / delta**2, B * N / delta], UPPER)
step(
    "eq-4.20",
    [graph_complexity],
    B * N**2 * epsilon / delta
    + B**4 * N / (delta * epsilon) ** 4 * log(C0 * B / (delta * epsilon)),
    [*UPPER, *SMALL_EPSILON],
)
step("eq-4.21", [constrained_smoothness], B**2 * N ** (3 * HALF) / delta, UPPER)

# Over N², (4.21) is the second term of this rate. The choice of ε must supply the first.
rate = define("rate", R / delta ** (8 * FIFTH) + B**2 / (sqrt(N) * delta), delta)
printed_epsilon = B**3 * log(N) / (delta**3 * N) ** FIFTH
best_epsilon = define("epsilon_2", (B**3 * log(N) / (delta**3 * N)) ** FIFTH)


def with_epsilon(name, choice):
    given = [*UPPER, *SMALL_EPSILON, (epsilon, "=", choice)]
    return step(name, [graph_complexity / N**2], rate(delta), given)


lemma.erratum(
    "The choice of ε before (4.22) takes the fifth root of the denominator only, and then (4.22) "
    "does not follow. The root belongs over the whole fraction.",
    printed=with_epsilon("eq-4.22/as-printed", printed_epsilon),
    repaired=with_epsilon("eq-4.22/repaired", best_epsilon),
    matters=False,
)
lemma.erratum(
    "The proof assumes ε ≤ 1, which the repaired choice breaks even at B = 1. But then the error "
    "that (4.22) claims exceeds the trivial one, so (4.22) still holds.",
    printed=lemma.inequality(
        "large-epsilon/as-printed",
        subs(best_epsilon, {B: 1, delta: n**-QUARTER}),
        "<=",
        1,
        given=SIZES[0],
    ),
    repaired=lemma.big_o(
        "large-epsilon/repaired",
        trivial_error,
        rate(delta),
        given=[*UPPER, (best_epsilon, ">=", 1)],
        fixed=C0,
    ),
    matters=False,
)

A, D, c = symbols("A D c")
balance = A * epsilon + D / epsilon**4
least = 5 * (A / 4) ** (4 * FIFTH) * D**FIFTH
lemma.claim(
    "best-epsilon",
    [(balance, ">=", least), (subs(balance, {epsilon: (4 * D / A) ** FIFTH}), "=", least)],
    given=[(A, ">", 0), (D, ">", 0), (epsilon, ">", 0)],
    note="(4.20) has this shape, with A = B/δ and D = B⁴ log N/(Nδ⁴) after division by N². So no "
    "choice of ε improves the powers in (4.22).",
)

main_term = R * N ** (8 / (5 * kappa))
final_rate = define("rate_kappa", main_term + B**2 * N ** ((2 - kappa) / (2 * kappa)))
lemma.big_o(
    "eq-4.23",
    rate(c * n ** (-1 / (2 * kappa))),
    final_rate,
    given=[*SIZES, KAPPA, (c, ">=", 1)],
)
lemma.big_o(
    "kappa/above-8",
    final_rate,
    N**decay,
    given=[*SIZES, KAPPA],
    fixed=[B, kappa],
    note="For κ > 8 the error tends to 0.",
)
lemma.big_o(
    "kappa/up-to-8",
    log(N) ** FIFTH,
    final_rate,
    given=[*SIZES, (kappa, ">", 0), (kappa, "<=", 8)],
    note="For κ ≤ 8 it tends to infinity.",
)
