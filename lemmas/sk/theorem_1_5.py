"""Theorem 1.5: the computations in Section 3 that join the lemmas, and the steps in prose."""

from sympy import Abs, Symbol, exp, symbols, tanh

from proofcheck import Lemma, between, define, exact, operator, total

from . import (
    cited,
    claim_3_3,
    constants,
    fact_1_2,
    lemma_2_9,
    lemma_2_10,
    lemma_2_14,
    lemma_3_2,
    theorem_3_1,
)
from .constants import NEAR_HALF, beta, epsilon, target
from .limit_matrix import condition_26
from .three_spins import FOR_THREE_SPINS, ORDERED_PAIRS, SITES, SPINS, J, hamiltonian, vector, x
from .two_spins import SPIN

d, s, lam, norm, field, h = symbols("d s lambda norm_J H h")
energy, D, B = symbols("E_cal_n D_cal_n B")

lemma = Lemma(
    "Theorem 1.5",
    "The main theorem",
    uses=[
        fact_1_2.lemma,
        cited.operator_norm,
        cited.row_norms,
        lemma_2_9.lemma,
        lemma_2_10.lemma,
        lemma_2_14.lemma,
        theorem_3_1.lemma,
        lemma_3_2.lemma,
        claim_3_3.lemma,
        constants.lemma,
    ],
    note="For β < 1/2 + ε, with high probability, ⟨L f, L f⟩ ≥ C⟨L f, f⟩ for all f.",
)

U = Symbol("U")
law_of_pair = operator("nu", exp(U) / total(exp(U), (x[1], x[2]), SPIN), U)
conditional = law_of_pair[hamiltonian]
two_sites = define("H_cal_12", x[1] * (J[1, 2] * x[2] + J[1, 3] * x[3]) + x[2] * J[2, 3] * x[3])
lemma.erratum(
    "The conditional law of two spins, after (25), has a stray factor 1/2 in its exponent.",
    printed=lemma.identity(
        "two-site/as-printed", conditional, law_of_pair[two_sites / 2], given=SPINS
    ),
    repaired=lemma.identity(
        "two-site", conditional, law_of_pair[two_sites], given=SPINS, note=FOR_THREE_SPINS
    ),
    matters=False,
)

D_at = vector("D")
summed = sum(d * J[i, j] ** 2 / 2 * (D_at[i] + D_at[j]) for i, j in ORDERED_PAIRS)
by_rows = sum(D_at[i] * sum(J[i, j] ** 2 for j in SITES if j != i) for i in SITES)
lemma.erratum(
    "The first line of (28) has 2d. Summing (27) gives d, which the next line uses.",
    printed=lemma.identity("eq-28/as-printed", summed, 2 * d * by_rows),
    repaired=lemma.identity("eq-28", summed, d * by_rows, note=FOR_THREE_SPINS),
    matters=False,
)
lemma.identity(
    "eq-29",
    energy - (norm * (energy - s * (2 - s) * D) - B) - beta**2 * (lam**2 * energy + d * D),
    (1 - norm - lam**2 * beta**2) * energy + B + (s * (2 - s) * norm - d * beta**2) * D,
    note="B is the mean of wᵀ(‖J‖I − J)w. This takes Lemma 3.2 with its sign repaired.",
)

gap = 1 - 2 * beta - lam**2 * beta**2
lemma.claim(
    "case-1",
    [*condition_26(d, s), (2 * s * (2 - s) * beta - d * beta**2, ">", 0), (gap, ">", epsilon)],
    given=["s = 1/3", "d = 2/9", "0 < beta < 1/2 - epsilon", between(0, lam, epsilon)],
)
LARGE_FIELD = [(Abs(field), ">", h), (h, ">", 0)]
lemma.erratum(
    "The indicators before (33) lack absolute values, which (37) to (39) have.",
    printed=lemma.inequality("indicator/as-printed", tanh(field), ">", tanh(h), given=LARGE_FIELD),
    repaired=lemma.inequality("indicator", tanh(Abs(field)), ">", tanh(h), given=LARGE_FIELD),
    matters=False,
    extraction=True,
)
lemma.inequality(
    "case-2",
    *(gap + target, ">=", exact("9e-6") - lam**2 * beta**2, ">", 0),
    given=[NEAR_HALF, between(0, lam, "0.001")],
    role="figure",
)
lemma.assumed(
    "eq-27-29",
    "Theorem 3.1 applies to the conditional law of each pair, and the sum over pairs gives (28) "
    "and (29) for every n.",
)
lemma.assumed(
    "eq-30-33",
    "Lemmas 2.10 and 2.14 and Claim 3.3 bound the last two terms of (29) below by a sum over "
    "sites, whose coefficients are (37) and (38).",
)
lemma.assumed(
    "limit",
    "As n grows, the terms o(1) vanish uniformly in f, and the events of high probability hold "
    "together.",
)
