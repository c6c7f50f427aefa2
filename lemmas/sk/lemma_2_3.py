"""Lemma 2.3: the measure and the conditional means, from the exponential form."""

from sympy import Symbol, cosh, exp, symbols, tanh

from proofcheck import Lemma, define, subs, total

from .two_spins import ANY_COUPLING, E_0, SPIN, SPINS, X0, Y0, J_bar, X_bar, Y_bar, mu, x, y

J, a, b = symbols("J a b")
c = Symbol("c")
Z = define("Z", total(exp(J * x * y + a * x + b * y), (x, y), SPIN))

lemma = Lemma("Lemma 2.3", "The two-spin measure")
lemma.identity("eq-13", [E_0[x], E_0[y], E_0[x * y]], [X0, Y0, X0 * Y0], given=ANY_COUPLING[1:])
lemma.identity("eq-14", exp(c * x), cosh(c) * (1 + x * tanh(c)), given=SPINS[0])
lemma.identity(
    "measure",
    exp(J * x * y + a * x + b * y) / Z,
    subs(mu, {J_bar: tanh(J), X0: tanh(a), Y0: tanh(b)}),
    given=SPINS,
    note="All later claims about two spins start from this form of the measure.",
)
lemma.identity(
    "means",
    [X_bar, Y_bar],
    [(X0 + J_bar * y) / (1 + X0 * J_bar * y), (Y0 + J_bar * x) / (1 + Y0 * J_bar * x)],
    given=[*SPINS, *ANY_COUPLING],
)
lemma.erratum(
    "The proofs of Lemmas 2.3 and 2.5 have tanh J where J belongs, in the exponent and in cosh.",
    printed=lemma.identity(
        "coupling/as-printed",
        exp(tanh(J) * x * y),
        cosh(tanh(J)) * (1 + tanh(J) * x * y),
        given=SPINS,
    ),
    repaired=lemma.identity(
        "coupling/repaired", exp(J * x * y), cosh(J) * (1 + tanh(J) * x * y), given=SPINS
    ),
    matters=False,
    extraction=True,
)
