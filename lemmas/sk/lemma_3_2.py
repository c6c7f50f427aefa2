"""Lemma 3.2: the rank-one terms, summed over the pairs."""

from sympy import Abs, Symbol

from proofcheck import Lemma, define

from . import claim_3_3
from . import three_spins as three
from .three_spins import COUPLINGS, FOR_THREE_SPINS, ORDERED_PAIRS, SITES, w
from .two_spins import ANY_COUPLING, L_X, L_Y, SHIFT, E, J, X_bar, Y_bar, energy, f, s, x, y

lemma = Lemma("Lemma 3.2", "The sum of the rank-one terms", uses=[claim_3_3.lemma])

# For two spins, the norm of the matrix of couplings is |J|.
w_X, w_Y = define("w_X", (x + s * X_bar) * L_X[f]), define("w_Y", (y + s * Y_bar) * L_Y[f])
D = define("D_cal", E[X_bar**2 * L_X[f] ** 2 + Y_bar**2 * L_Y[f] ** 2])
B = define("B_2", E[Abs(J) * (w_X**2 + w_Y**2) - 2 * J * w_X * w_Y])

norm = Symbol("norm_J")
rank_one = define("T_3", sum(three.J[i, j] * three.E[w[i] * w[j]] for i, j in ORDERED_PAIRS))
B_3 = define("B_3", norm * sum(three.E[w[i] ** 2] for i in SITES) - rank_one)

lemma.erratum(
    "The last term has the wrong sign. The lemma's proof and (29) have the right one, on which "
    "the theorem depends.",
    printed=lemma.identity(
        "as-printed",
        2 * J * E[w_X * w_Y],
        Abs(J) * (energy - s * (2 - s) * D) + B,
        given=[*ANY_COUPLING, SHIFT],
        note="For n = 2. B is the mean of wᵀ(‖J‖I − J)w.",
    ),
    repaired=lemma.identity(
        "repaired",
        rank_one,
        norm * (three.energy - s * (2 - s) * three.D) - B_3,
        given=COUPLINGS,
        note=f"{FOR_THREE_SPINS} It holds for any symmetric J, and any number in place of ‖J‖.",
    ),
)
lemma.assumed("proof", "For every n, the lemma is the sum of Claim 3.3 over the sites, with g = 1.")
