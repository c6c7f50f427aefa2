"""Lemma 5.1: monomials in R_X, R_Y, phi and M meet the hypothesis of Lemma 2.6."""

from sympy import Abs, symbols

from proofcheck import Lemma, define, diff, member

from . import lemma_2_3
from .section_5 import POINTWISE
from .two_spins import E_0, FIELDS, R_X, R_Y, SHIFT, X0, Y0, J_bar, M, phi_X, phi_Y, s, x, y

i, j, k = symbols("n_RX n_RY n_M")
EXPONENTS = [member(i, [0, 1, 2]), member(j, [0, 1, 2]), member(k, [0, 1])]

r_X = define("r_X", (1 - J_bar * x * y) / (1 + J_bar * X0 * y))
r_Y = define("r_Y", (1 - J_bar * x * y) / (1 + J_bar * Y0 * x))
m_X = define("m_X", x + s * (X0 + J_bar * y) / (1 + J_bar * X0 * y))
m_Y = define("m_Y", y + s * (Y0 + J_bar * x) / (1 + J_bar * Y0 * x))
G = define("G_cal", r_X**i * r_Y**j * (1 - k + k * m_X * m_Y))

lemma = Lemma(
    "Lemma 5.1",
    "Monomials and their derivatives have bounded means",
    uses=[lemma_2_3.lemma],
    note="Each monomial is 𝒢 times powers of φ(X) and φ(Y), of degree at most 2 in each, which "
    "do not depend on J̄. The constants here are far from sharp.",
)
lemma.identity("factors", [R_X, R_Y, M], [phi_X * r_X, phi_Y * r_Y, m_X * m_Y], given=POINTWISE)
lemma.claim(
    "eq-62",
    [
        (Abs(G), "<=", 1500),
        (Abs(diff(G, J_bar)), "<=", 10**5),
        (Abs(diff(G, J_bar, 2)), "<=", 10**6),
    ],
    given=[*POINTWISE, SHIFT, *EXPONENTS],
)
lemma.claim(
    "moments",
    [
        (E_0[Abs(phi_X) ** a * Abs(phi_Y) ** b], "<=", 1)
        for a in range(3)
        for b in range(3)
        if a or b
    ],
    given=FIELDS,
)
lemma.assumed("proof", "The mean of a bounded factor times a moment is bounded.")
