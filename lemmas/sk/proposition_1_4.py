"""Proposition 1.4 is false as printed, already for two spins without fields."""

from sympy import Rational, Symbol

from proofcheck import Lemma

from . import cited
from .two_spins import L_X, L_Y, NO_FIELDS, E, J_bar, energy, f

b = Symbol("b_12")
EXAMPLE = [*NO_FIELDS, (J_bar, "=", Rational(1, 2)), (b, "=", Rational(1, 4))]
curvature = E[(L_X[f] + L_Y[f]) ** 2]

lemma = Lemma(
    "Proposition 1.4",
    "The rank-1-perturbed trickledown theorem",
    uses=[cited.trace],
    note="The example has two spins and a₁₂ = 0. It meets (2), so (3) allows ε = 1 − b₁₂ as "
    "printed, and ε = 1 − 2b₁₂ as repaired.",
)
lemma.inequality("eq-2", E[L_X[f] * L_Y[f]], ">=", -b * energy, given=EXAMPLE)
lemma.erratum(
    "False for two spins: each pair enters ⟨L f, L f⟩ twice, so the sum in (3) needs a factor 2. "
    "The proof of Theorem 1.5 does not use the proposition, and has that factor right.",
    printed=lemma.inequality("as-printed", curvature, ">=", (1 - b) * energy, given=EXAMPLE),
    repaired=lemma.inequality("repaired", curvature, ">=", (1 - 2 * b) * energy, given=EXAMPLE),
)
lemma.assumed("proof", "With the factor 2 in (3), the paper's proof works for every n.")
