"""Lemma 2.10: vectors on which J is nearly 2 beta are spread out."""

from sympy import pi

from proofcheck import Lemma, exact

from . import cited, claim_2_12
from .claim_2_12 import POSITIVE, SHARE, beta, needed, rho
from .three_spins import FOR_THREE_SPINS, PAIRS, SITES, dot, n, vector

z, v = vector("z"), vector("v")

lemma = Lemma(
    "Lemma 2.10",
    "Delocalisation",
    uses=[cited.sudakov_fernique, claim_2_12.lemma, cited.borell_tis],
)
lemma.erratum(
    "Its constant is stated with (β + ρ)³ below, and is then false at the first basis vector. The "
    "proof gives W/6.1, for W = πβρδ³/(β + ρ), and Section 3 uses that.",
    printed=lemma.inequality(
        "as-printed",
        *(2 * beta, ">=", pi * beta * rho / (exact("6.1") * (beta + rho) ** 3)),
        given=POSITIVE,
    ),
    repaired=lemma.inequality(
        "repaired",
        *(2 * beta, ">=", needed),
        given=[*POSITIVE, SHARE],
        note="Only the first basis vector is checked.",
    ),
    extraction=True,
)
lemma.identity(
    "increments",
    2 * sum((z[i] * z[j] - v[i] * v[j]) ** 2 for i, j in PAIRS),
    dot(z, z) ** 2
    + dot(v, v) ** 2
    - 2 * dot(z, v) ** 2
    - sum((z[i] ** 2 - v[i] ** 2) ** 2 for i in SITES),
    note=f"{FOR_THREE_SPINS} For unit vectors with inner product r, this is at most 2(1 − r²).",
)
lemma.inequality("increments/bound", "1 - r^2 <= 2(1 - r)")

variance = beta**2 / n * sum((2 * z[i] * z[j]) ** 2 for i, j in PAIRS)
lemma.erratum(
    "The variance in (19) has β for β², and counts each pair twice. The printed bound 2β/n is "
    "still true for β ≤ 1.",
    printed=lemma.identity(
        "eq-19/as-printed", variance, 4 * beta / n * dot(z, z) ** 2, given=POSITIVE[0]
    ),
    repaired=lemma.inequality(
        "eq-19",
        *(variance, "<=", 2 * beta**2 / n * dot(z, z) ** 2),
        given=POSITIVE[0],
        note=FOR_THREE_SPINS,
    ),
    matters=False,
)
lemma.erratum(
    "The deviation in (20) is W/366, not W/36.6. Its final bound is still true for β ≤ 3600.",
    printed=lemma.inequality("eq-20/as-printed", "1/6 - 1/6.1 >= 1/36.6"),
    repaired=lemma.identity("eq-20", "1/6 - 1/6.1", "1/366"),
    matters=False,
)
lemma.inequality(
    "eq-20/exponent",
    "(1/366)^2/(16beta^2) >= (1/14520)^2/(36.6beta)",
    given=[POSITIVE[0], (beta, "<=", 3600)],
    note="These are the true and the printed exponent, each over W²n.",
)
lemma.assumed(
    "proof",
    "Theorems 2.11 and 2.13 and Claim 2.12 give, with high probability and for all z, that "
    "zᵀ(2βI − J)z is at least W‖z‖²/6.1 less ρ times the sum of the δn smallest squares of z.",
)
