"""Lemma 2.9: every coupling is small."""

from sympy import Symbol, erfc, exp

from proofcheck import Lemma

z = Symbol("z")

lemma = Lemma("Lemma 2.9", "The largest coupling")
lemma.inequality(
    "tail",
    *(erfc(z), "<=", exp(-(z**2))),
    given=(z, ">=", 0),
    note="The left side is the chance that a coupling exceeds t in size, for z = t√n/(β√2). The "
    "proof bounds it with a factor 2 and then drops the factor, which this justifies.",
)
lemma.assumed("union-bound", "By a union bound over the pairs, the largest coupling tends to 0.")
