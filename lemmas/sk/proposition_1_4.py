"""Proposition 1.4 is false as printed, already for two spins without fields."""

from sympy import Rational

from proofcheck import Lemma, subs

from . import cited
from .two_spins import L_X, L_Y, E, J_bar, f, without_fields


def example(expression):
    return subs(without_fields(expression), {J_bar: Rational(1, 2)})


b = Rational(1, 4)
energy = example(E[L_X[f] ** 2 + L_Y[f] ** 2])
curvature = example(E[(L_X[f] + L_Y[f]) ** 2])

lemma = Lemma(
    "Proposition 1.4",
    "The rank-1-perturbed trickledown theorem",
    uses=[cited.trace],
    note="The example has n = 2, tanh J = 1/2, no fields, a₁₂ = 0 and b₁₂ = 1/4. It meets (2), so "
    "(3) allows ε = 1 − b₁₂ as printed, and ε = 1 − 2b₁₂ as repaired.",
)
lemma.inequality("eq-2", example(E[L_X[f] * L_Y[f]]), ">=", -b * energy)
lemma.erratum(
    "Proposition 1.4 is false: each pair enters ⟨Lf, Lf⟩ twice, so the sum of the b's in (3) needs "
    "a factor 2. The proof of Theorem 1.5 does not use the proposition, and has that factor right.",
    printed=lemma.inequality("as-printed", curvature, ">=", (1 - b) * energy),
    repaired=lemma.inequality("repaired", curvature, ">=", (1 - 2 * b) * energy),
)
lemma.assumed("proof", "With the factor 2 in (3), the paper's proof works for every n.")
