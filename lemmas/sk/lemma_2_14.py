"""Lemma 2.14: in every state, many local fields are large."""

from itertools import combinations_with_replacement

from sympy import symbols

from proofcheck import Lemma, Phi, between, define, diff, operator

from .three_spins import FOR_THREE_SPINS, PAIRS, SITES, SPINS, H, J, n, x

beta, level = symbols("beta delta_prime")
Q = define("Q", "Phi_inv((1 + delta_prime)/2)")
LEVEL = between(0, level, 1, strict=True)


# For fields that are linear in the couplings, which are independent and of variance beta^2/n.
U, V = symbols("U V")
Cov = operator("Cov", beta**2 / n * sum(diff(U, J[ij]) * diff(V, J[ij]) for ij in PAIRS), U, V)
entries = list(combinations_with_replacement(SITES, 2))

lemma = Lemma("Lemma 2.14", "Typical large local fields")
lemma.identity(
    "covariance",
    [Cov[H[i], H[k]] for i, k in entries],
    [beta**2 / n * ((n - 2) * (i == k) + x[i] * x[k]) for i, k in entries],
    given=SPINS,
    note=FOR_THREE_SPINS,
)
own_part = beta**2 * (n - 2) / n
lemma.erratum(
    "In the variance of a local field, the last term lacks its factor β²/n.",
    printed=lemma.identity(
        "variance/as-printed", Cov[H[1], H[1]], own_part + x[1] ** 2, given=[*SPINS, "beta > 0"]
    ),
    repaired=lemma.identity(
        "variance", Cov[H[1], H[1]], own_part + beta**2 / n * x[1] ** 2, given=SPINS
    ),
    matters=False,
)
lemma.erratum(
    "In the proof of (24), the indicator must be that of a small field, not of a large positive "
    "one. Only then does its probability tend to δ′.",
    printed=lemma.inequality("indicator/as-printed", 1 - Phi(Q), "<=", level, given=LEVEL),
    repaired=lemma.identity("indicator", Phi(Q) - Phi(-Q), level, given=LEVEL),
    matters=False,
    extraction=True,
)
lemma.assumed(
    "eq-21-24",
    "A Chernoff bound and a union bound over the states show, under (21), that with high "
    "probability every state has fewer than δn fields of size at most βQ.",
)
