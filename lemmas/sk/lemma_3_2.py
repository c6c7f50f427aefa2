"""Lemma 3.2: the rank-one terms, summed over the pairs."""

from sympy import Abs, Symbol

from proofcheck import Lemma

from . import claim_3_3
from . import two_spins as two
from .three_spins import COUPLINGS, FOR_THREE_SPINS, ORDERED_PAIRS, SITES, D, E, J, energy, w
from .two_spins import L_X, L_Y, X_bar, Y_bar, f, s, without_fields, x, y

lemma = Lemma("Lemma 3.2", "The sum of the rank-one terms", uses=[claim_3_3.lemma])

# For two spins, the norm of the matrix of couplings is |J|.
w_X, w_Y = (x + s * X_bar) * L_X[f], (y + s * Y_bar) * L_Y[f]
weighted_energy = two.E[
    (1 - s * (2 - s) * X_bar**2) * L_X[f] ** 2 + (1 - s * (2 - s) * Y_bar**2) * L_Y[f] ** 2
]
pair_gap = two.E[Abs(two.J) * (w_X**2 + w_Y**2) - 2 * two.J * w_X * w_Y]

norm = Symbol("norm_J")
rank_one = sum(J[i, j] * E[w[i] * w[j]] for i, j in ORDERED_PAIRS)
gap = norm * sum(E[w[i] ** 2] for i in SITES) - rank_one
lemma.erratum(
    "The last term of Lemma 3.2 has the wrong sign. Its proof and (29) have the right one, and "
    "the theorem depends on it.",
    printed=lemma.identity(
        "as-printed",
        without_fields(2 * two.J * two.E[w_X * w_Y]),
        without_fields(Abs(two.J) * weighted_energy + pair_gap),
        given=two.ANY_COUPLING[0],
        note="For n = 2.",
    ),
    repaired=lemma.identity(
        "repaired",
        rank_one,
        norm * (energy - s * (2 - s) * D) - gap,
        given=COUPLINGS,
        note=f"{FOR_THREE_SPINS} It holds with any symmetric matrix for J, and any number for ‖J‖.",
    ),
)
lemma.assumed("proof", "For every n, the lemma is the sum of Claim 3.3 over the sites, with g = 1.")
