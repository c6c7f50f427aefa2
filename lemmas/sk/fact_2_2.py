"""Fact 2.2: on one spin, every function is affine."""

from sympy import symbols

from proofcheck import Lemma, between, define, operator, total

from .two_spins import SPIN, SPINS, F, x

mean, at_plus, at_minus = symbols("X_bar f_plus f_minus")
ONE_SPIN = between(-1, mean, 1)

E = operator("E_1", total((1 + mean * x) / 2 * F, x, SPIN), F)
f = define("h", at_plus * (1 + x) / 2 + at_minus * (1 - x) / 2)

lemma = Lemma("Fact 2.2", "Functions of one spin")
lemma.identity(
    "affine", f - E[f], (at_plus - at_minus) / 2 * (x - mean), given=[SPINS[0], ONE_SPIN]
)
