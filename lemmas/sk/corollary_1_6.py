"""Corollary 1.6: the least probability of a state, and the mixing time."""

from sympy import E as e
from sympy import exp, log, sqrt, symbols

from proofcheck import Lemma, total

from . import cited, theorem_1_5
from .three_spins import ALL, FOR_THREE_SPINS, H, dot, x
from .two_spins import SPIN

beta, n = symbols("beta n")
DOMAIN = [(beta, ">", 0), (n, ">=", 2)]

lemma = Lemma("Corollary 1.6", "The mixing time", uses=[cited.mixing, theorem_1_5.lemma])

mass = total(exp(dot(x, H) / 2), ALL, SPIN)
lemma.erratum(
    "The normalising constant of (4) lacks the factor 1/2 in its exponent.",
    printed=lemma.identity("eq-4/as-printed", mass / total(exp(dot(x, H)), ALL, SPIN), 1),
    repaired=lemma.identity(
        "eq-4", mass / total(exp(dot(x, H) / 2), ALL, SPIN), 1, note=FOR_THREE_SPINS
    ),
    matters=False,
)
lemma.inequality(
    "eq-5",
    *(-beta * n - (n * log(2) + beta * n), ">=", -(log(2) + 4 * beta) * n),
    given=DOMAIN,
    note="These are the logarithms of the two sides. The proof gives 2β in place of 4β.",
)
lemma.inequality(
    "eq-6/deviation", 2 * beta * n / (beta * sqrt(2 * (n - 1))), ">", sqrt(2 * n), given=DOMAIN
)
lemma.claim(
    "eq-6/union-bound",
    [(2 ** (n + 1) * exp(-n), "=", 2 * (2 / e) ** n), (2 / e, "<", 1)],
    given=DOMAIN[1],
)
lemma.erratum(
    "The last event in the proof of (6) has 2n for 2βn.",
    printed=lemma.assumed("eq-6/as-printed", "The union bound is stated for |xᵀJx| > 2n."),
    repaired=lemma.assumed(
        "eq-6",
        "Each xᵀJx is Gaussian with variance 2β²(n − 1). By a union bound, all of them are at "
        "most 2βn in size with high probability, which gives (5).",
    ),
    matters=False,
)
