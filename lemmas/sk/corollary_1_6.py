"""Corollary 1.6: the least probability of a state, and the mixing time."""

from sympy import exp

from proofcheck import Lemma, define, total

from . import cited, theorem_1_5
from .three_spins import ALL, FOR_THREE_SPINS, hamiltonian
from .two_spins import SPIN

DOMAIN = ["beta > 0", "n >= 2"]


def mass(Z):
    return total(exp(hamiltonian) / Z, ALL, SPIN)


lemma = Lemma("Corollary 1.6", "The mixing time", uses=[cited.mixing, theorem_1_5.lemma])
printed_Z = define("Z_printed", total(exp(2 * hamiltonian), ALL, SPIN))
Z = define("Z_3", total(exp(hamiltonian), ALL, SPIN))
lemma.erratum(
    "The normalising constant of (4) lacks the factor 1/2 in its exponent.",
    printed=lemma.identity("eq-4/as-printed", mass(printed_Z), 1),
    repaired=lemma.identity("eq-4", mass(Z), 1, note=FOR_THREE_SPINS),
    matters=False,
)
lemma.inequality(
    "eq-5",
    "exp(-beta*n)/(2^n*exp(beta*n)) = exp(-(log(2) + 2beta)*n) >= exp(-(log(2) + 4beta)*n)",
    given=DOMAIN,
)
lemma.inequality("eq-6/deviation", "2beta*n/(beta*sqrt(2(n - 1))) > sqrt(2n)", given=DOMAIN)
lemma.big_o("eq-6/union-bound", "2^(n + 1)*exp(-n)", "1/n", given=DOMAIN[1])
lemma.erratum(
    "The last event in the proof of (6) lacks the factor β.",
    printed=lemma.assumed("eq-6/as-printed", "The union bound is stated for |xᵀJ x| > 2n."),
    repaired=lemma.assumed(
        "eq-6",
        "Each xᵀJ x is Gaussian with variance 2β²(n − 1). By a union bound, all of them are at "
        "most 2βn in size with high probability, which gives (5).",
    ),
    matters=False,
)
