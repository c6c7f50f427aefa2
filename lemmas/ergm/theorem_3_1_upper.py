"""Theorem 3.1, the upper bound: (3.17) to (3.26), and a counterexample to (3.2)."""

from sympy import Rational, ceiling, log, symbols

from proofcheck import Lemma, define, operator, subs

from . import cutoff, section_2
from .error_terms import (
    K,
    a,
    b,
    beta,
    c_far,
    c_near,
    constrained_smoothness,
    gamma_far,
    gamma_near,
    grid,
    log_D_f,
    log_D_h,
    printed_complexity,
    repaired_complexity,
)
from .index_pairs import F, over_edges
from .notation import N, delta, epsilon, n

W, r, u1, u2, u3 = symbols("W r u_1 u_2 u_3")  # W is the norm of ψ′
SOME_EDGE = (N, ">=", 2)
POSITIVE = [SOME_EDGE, *((name, ">", 0) for name in (W, beta, epsilon))]

lemma = Lemma(
    "Theorem 3.1 (upper bound)",
    "The constrained normalisation constant from above",
    id="theorem-3.1-upper",
    uses=[section_2.theorem, cutoff.lemma],
)
lemma.identity("eq-3.17", a + n * log(2) - n * K, -a, given=SOME_EDGE)

epsilon_prime = define("epsilon'", epsilon / (3 * W))
tau = define("tau", epsilon / (3 * beta))
lemma.claim(
    "eq-3.23",
    [(epsilon_prime, ">=", delta * epsilon / (6 * K)), (2 * W / tau, "<=", grid)],
    given=[*POSITIVE, (a, ">=", 0), (delta, ">", 0), (W, "<=", 2 * K / delta)],
    note="W is the norm of ψ′. This gives the second net's radius and the logarithm in (3.3).",
)
lemma.inequality("eq-3.26/squares", (u1 + u2 + u3) ** 2, "<=", 3 * (u1**2 + u2**2 + u3**2))
lemma.identity(
    "eq-3.26/thirds",
    [3 * tau**2 * over_edges[beta**2], 3 * W**2 * n * epsilon_prime**2],
    n * epsilon**2 / 3,
    given=POSITIVE,
)

integers_within = 2 * ceiling(r) - 1
grid_size = lemma.erratum(
    "(3.25) takes the integers j with |j| < r, where r = ‖ψ′‖/τ, to number at most 2r. There are "
    "2⌈r⌉ − 1 of them, which can be nearly 2r + 1.",
    printed=lemma.inequality("eq-3.25/as-printed", integers_within, "<=", 2 * r, given=(r, ">", 0)),
    repaired=lemma.inequality(
        "eq-3.25/repaired", integers_within, "<=", 1 + 2 * r, given=(r, ">", 0)
    ),
)

# n = 1, f = 0, h = x/200 and t = δ = 1. Both gradients are constant, so each net is one point. The
# constraint excludes nothing, so F^c and the supremum are both log 2.
EXAMPLE = {N: 2, delta: 1, epsilon: Rational(1, 3), beta: Rational(1, 200)}
VANISHING = (a, b, c_near, c_far, gamma_near, gamma_far, log_D_f, log_D_h)
one_edge = operator("example", subs(F, {**EXAMPLE, **dict.fromkeys(VANISHING, 0)}), F)
printed_error = one_edge[printed_complexity + constrained_smoothness]
lemma.erratum(
    "The miscount makes (3.2) false. Take n = 1, f = 0, h = x/200, t = δ = 1 and ε = 1/3: the "
    "constant equals the supremum, yet the error terms have a negative sum. Add 1 inside the "
    "logarithm of (3.3). Section 4 is checked with that repair, and none of its orders changes.",
    printed=lemma.inequality("as-printed", printed_error, ">=", 0),
    repaired=lemma.assumed(
        "repaired",
        "(3.2) holds with 1 added inside the logarithm of (3.3), by the paper's own argument.",
        uses=[grid_size],
    ),
)
lemma.constant("negative-error", printed_error)
lemma.inequality(
    "example-repaired", one_edge[repaired_complexity + constrained_smoothness], ">=", 0
)
lemma.erratum(
    "Section 3 opens with f and h continuously differentiable, but uses their second derivatives.",
    printed=lemma.assumed("smoothness/as-printed", "f and h are continuously differentiable."),
    repaired=lemma.assumed("smoothness/repaired", "f and h are twice continuously differentiable."),
    matters=False,
)
